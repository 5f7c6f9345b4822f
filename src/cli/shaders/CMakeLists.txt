target_sources(gpulap-cli PRIVATE
  check.c command.c costs.c edit_set.c export.c file_names.c files.c folder.c manifest.c)
target_link_libraries(gpulap-cli PRIVATE lap-watch)
