gpulap_folder(watch
  SOURCES error_tally.c framing.c guess.c watcher.c wgsl.c
  USES frames)
