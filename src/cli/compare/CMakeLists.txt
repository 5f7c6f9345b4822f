# All of this is portable C, but for getopt_long and dirent.h.
target_sources(gpulap-cli PRIVATE compare.c load.c options.c output.c)
