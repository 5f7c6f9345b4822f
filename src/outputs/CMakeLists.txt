gpulap_folder(outputs
  SOURCES check.c contents.c difference.c layout.c numbers.c run.c writer.c)
