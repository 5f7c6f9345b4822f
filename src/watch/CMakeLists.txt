gpulap_folder(watch
  SOURCES framing.c guess.c watcher.c wgsl.c
  USES frames)
