add_executable(layout_dawn layout.c)
target_link_libraries(layout_dawn PRIVATE gpulap::test-dawn)
add_executable(layout_declared layout.c)
target_link_libraries(layout_declared PRIVATE gpulap-current-abi gpulap::wgpu)
foreach(program layout_dawn layout_declared)
  target_include_directories(${program} PRIVATE "${PROJECT_SOURCE_DIR}/include")
endforeach()
add_test(NAME dawn_layout COMMAND bash -c [[a=$("$0") && b=$("$1") && diff <(echo "$a") <(echo "$b")]]
  $<TARGET_FILE:layout_dawn> $<TARGET_FILE:layout_declared>)

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES
  LABELS dawn TIMEOUT 300 ENVIRONMENT "${dawn_test_environment}")
