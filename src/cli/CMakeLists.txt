add_executable(gpulap-cli main.c demo.c text.c)
target_link_libraries(gpulap-cli PRIVATE gpulap-core)
set_target_properties(gpulap-cli PROPERTIES
  OUTPUT_NAME gpulap RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
