foreach(name scenes test_feed)
  add_executable(panels_${name} ${name}.c)
  target_include_directories(panels_${name} PRIVATE ../fake)
  target_link_libraries(panels_${name} PRIVATE fake)
endforeach()
add_test(NAME panels_feed COMMAND panels_test_feed)

foreach(name command data overview graph pass trace page address firefox
    comparison comparison-firefox)
  add_test(NAME panels_${name} COMMAND node "${PROJECT_SOURCE_DIR}/web/tests/panels/${name}.js"
    $<TARGET_FILE:gpulap-cli> $<TARGET_FILE:panels_scenes> "${PROJECT_BINARY_DIR}/web/panels.js")
  set_tests_properties(panels_${name} PROPERTIES TIMEOUT 600)
endforeach()
set_tests_properties(panels_overview panels_graph panels_pass panels_trace panels_page panels_address
  PROPERTIES LABELS web)
set_tests_properties(panels_firefox PROPERTIES LABELS web SKIP_RETURN_CODE 77)
set_tests_properties(panels_comparison PROPERTIES LABELS web)
set_tests_properties(panels_comparison-firefox PROPERTIES LABELS web SKIP_RETURN_CODE 77)
