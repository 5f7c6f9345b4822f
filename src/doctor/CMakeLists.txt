# The program that gpulap doctor hands over to, and that gpulap bench probes the GPU with.
gpulap_folder(doctor
  SOURCES checks.c copying.c opinion.c output.c rig.c
  USES inspector console measured queue
  LINKS example_device)
add_executable(gpulap-doctor main.c)
target_link_libraries(gpulap-doctor PRIVATE lap-doctor)
set_target_properties(gpulap-doctor PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/gpulap")
set_property(GLOBAL APPEND PROPERTY GPULAP_HELPERS gpulap-doctor)
