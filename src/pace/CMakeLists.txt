gpulap_folder(pace
  SOURCES clock.c frames.c pace.c pacer.c sizer.c
  USES profiler)
