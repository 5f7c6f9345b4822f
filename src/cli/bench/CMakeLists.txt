target_sources(gpulap-cli PRIVATE bench.c log.c options.c output_check.c progress.c
  rounds.c sweep.c)
if(NOT EMSCRIPTEN)
  target_sources(gpulap-cli PRIVATE command_linux.c lookout.c trial_linux.c)
endif()
