gpulap_folder(watch
  SOURCES bound_set.c edits.c error_cause.c error_tally.c framing.c guess.c watcher.c wgsl.c
    wgsl_bindings.c wgsl_module.c wgsl_types.c
  USES frames outputs)
