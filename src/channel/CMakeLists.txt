gpulap_folder(channel
  SOURCES exit_flush.c faults.c receiver.c sender.c session.c
  USES recording watch)
target_compile_definitions(lap-channel PUBLIC _GNU_SOURCE)
