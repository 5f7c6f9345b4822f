foreach(kind nvml old_nvml)
  add_library(mock_${kind} MODULE mock_nvml.c)
  target_include_directories(mock_${kind} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_compile_options(mock_${kind} PRIVATE -Wno-missing-prototypes)
  set_target_properties(mock_${kind} PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1
    C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${kind})
endforeach()
target_compile_definitions(mock_old_nvml PRIVATE WITHOUT_SAMPLES)

add_executable(paced_job paced_job.c)
target_link_libraries(paced_job PRIVATE gpulap::pace)

foreach(name kernel_lookout notices order readers rivals)
  add_executable(test_queue_${name} test_${name}.c)
  target_link_libraries(test_queue_${name} PRIVATE lap-queue PkgConfig::cmocka)
  add_test(NAME queue_${name} COMMAND test_queue_${name})
endforeach()
target_link_libraries(test_queue_kernel_lookout PRIVATE lap-library)

add_executable(random_kills random_kills.c)
target_link_libraries(random_kills PRIVATE lap-queue)

foreach(name basics endings frozen_frames history kills memory nesting pgpu ranks status terminal
    turns users)
  add_test(NAME queue_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh"
    $<TARGET_FILE:gpulap-cli> "${CMAKE_CURRENT_BINARY_DIR}")
endforeach()

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES LABELS queue TIMEOUT 600 SKIP_RETURN_CODE 77)
