target_sources(gpulap-cli PRIVATE
  bench.c command_linux.c lookout.c options.c progress.c rounds.c sweep.c trial_linux.c)
