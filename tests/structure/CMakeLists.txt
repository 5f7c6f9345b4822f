# With sanitizers, not every folder is built.
if(NOT GPULAP_SANITIZE)
  add_test(NAME structure_circles
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/circles.sh" "${PROJECT_BINARY_DIR}")
endif()
