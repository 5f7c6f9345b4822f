# The program that gpulap doctor hands over to, and that gpulap bench probes the GPU with.
add_executable(gpulap-doctor checks.c main.c opinion.c output.c rig.c ../cli/json.c ../cli/text.c
  ../cli/characters_posix.c ../cli/values.c
  ../compare/sharing.c)
target_link_libraries(gpulap-doctor PRIVATE example_device gpulap-queue)
set_target_properties(gpulap-doctor PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/gpulap")
set_property(GLOBAL APPEND PROPERTY GPULAP_HELPERS gpulap-doctor)
