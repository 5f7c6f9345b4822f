gpulap_folder(channel
  SOURCES edit_file.c exit_flush.c faults.c output_file.c receiver.c sender.c session.c
  USES recording watch)
target_compile_definitions(lap-channel PUBLIC _GNU_SOURCE)
