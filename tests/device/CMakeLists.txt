add_library(device_rig STATIC rig.c rig_wgpu.c work.c)
target_link_libraries(device_rig PUBLIC example_device PkgConfig::cmocka Threads::Threads)

foreach(name attribution completion details dispatches encoders graph_timing request teardown transparency)
  add_executable(test_device_${name} test_${name}.c)
  target_link_libraries(test_device_${name} PRIVATE device_rig)
  add_test(NAME device_${name} COMMAND test_device_${name})
endforeach()

add_test(NAME device_example COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/example.sh"
  $<TARGET_FILE:frame-loop> $<TARGET_FILE:gpulap-cli>)

add_executable(validated_program validated.c)
target_link_libraries(validated_program PRIVATE device_rig)
add_test(NAME device_validation
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/validation.sh" $<TARGET_FILE:validated_program>)

add_test(NAME device_interface COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/interface.sh"
  "${PROJECT_SOURCE_DIR}" "${wgpu_prefix}" "${wgpu_headers}")

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES LABELS device TIMEOUT 300)

add_executable(graph_recorder graph_recorder.c)
target_link_libraries(graph_recorder PRIVATE example_device)
add_test(NAME device_graph_report COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/graph_report.sh"
  $<TARGET_FILE:gpulap-cli> $<TARGET_FILE:graph_recorder>)
set_tests_properties(device_graph_report PROPERTIES LABELS device TIMEOUT 300)
