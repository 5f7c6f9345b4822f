# These need Linux.
target_sources(gpulap-cli PRIVATE
  bench.c lookout.c options.c progress.c rounds.c sweep.c trial.c)
