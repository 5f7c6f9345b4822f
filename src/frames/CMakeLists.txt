gpulap_folder(frames
  SOURCES boundaries.c cpu_log.c delivery.c fences.c frames.c ledger.c life.c probes.c references.c
    sampler.c submits.c timing.c watched.c
  USES timeline job)
