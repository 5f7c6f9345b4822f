add_library(demo_samples STATIC samples.c)
target_link_libraries(demo_samples PUBLIC demo_parts PkgConfig::cmocka)

foreach(name parts traversal)
  add_executable(test_demo_${name} test_${name}.c)
  target_link_libraries(test_demo_${name} PRIVATE demo_samples)
  add_test(NAME demo_${name} COMMAND test_demo_${name})
endforeach()
demo_embed_wgsl(test_demo_traversal probe_wgsl ../shaders/traversal.wgsl probe.wgsl)

foreach(name headless meshes refusals)
  add_test(NAME demo_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh"
    $<TARGET_FILE:gpulap-cli> $<TARGET_FILE:gpulap-demo>)
endforeach()
add_test(NAME demo_window
  COMMAND xvfb-run --auto-servernum "--server-args=-noreset -screen 0 640x480x24"
  "${CMAKE_CURRENT_SOURCE_DIR}/window.sh" $<TARGET_FILE:gpulap-cli>)

set_tests_properties(demo_traversal demo_headless demo_meshes demo_window PROPERTIES
  LABELS device TIMEOUT 180)
