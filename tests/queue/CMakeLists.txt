add_library(mock_nvml MODULE mock_nvml.c)
target_include_directories(mock_nvml PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_compile_options(mock_nvml PRIVATE -Wno-missing-prototypes)
set_target_properties(mock_nvml PROPERTIES
  OUTPUT_NAME nvidia-ml SUFFIX .so.1 C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY nvml)

add_executable(paced_job paced_job.c)
target_link_libraries(paced_job PRIVATE gpulap::pace)

foreach(name order readers)
  add_executable(test_queue_${name} test_${name}.c)
  target_link_libraries(test_queue_${name} PRIVATE gpulap-queue PkgConfig::cmocka)
  add_test(NAME queue_${name} COMMAND test_queue_${name})
endforeach()

add_executable(random_kills random_kills.c)
target_link_libraries(random_kills PRIVATE gpulap-queue)

foreach(name basics endings frozen_frames history kills memory pgpu ranks status terminal turns)
  add_test(NAME queue_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh"
    $<TARGET_FILE:gpulap-cli> "${CMAKE_CURRENT_BINARY_DIR}")
endforeach()

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES LABELS queue TIMEOUT 600)
