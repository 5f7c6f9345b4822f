target_sources(gpulap-cli PRIVATE
  check.c command.c costs.c edit_set.c export.c file_names.c files.c folder.c glsl_source.c
  manifest.c spirv_build.c spirv_export.c)
if(EMSCRIPTEN)
  target_sources(gpulap-cli PRIVATE tools_web.c)
else()
  target_sources(gpulap-cli PRIVATE tools_posix.c)
endif()
target_link_libraries(gpulap-cli PRIVATE lap-watch)
