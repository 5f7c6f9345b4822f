gpulap_folder(profiler
  SOURCES batch.c brackets.c collect.c completion.c cpu_scopes.c dispatches.c encoders.c fence.c
    freshness.c graph_hooks.c pool.c profiler.c progress.c recent.c recorder.c scopes.c signal.c
    submit.c workloads.c
  USES frames)
