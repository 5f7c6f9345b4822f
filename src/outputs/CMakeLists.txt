gpulap_folder(outputs
  SOURCES check.c contents.c difference.c layout.c numbers.c run.c shader_sets.c writer.c)
