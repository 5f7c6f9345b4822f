add_library(fake STATIC commands.c device.c graphs.c harness.c objects.c program.c)
target_link_libraries(fake PUBLIC lap-library lap-pace lap-watch PkgConfig::cmocka)

add_custom_target(fake-tests)
foreach(name advice callbacks coarse completion correlation cpu details dispatches each_call encoders fence field_faults findings front_end
    graph_findings holes inspector limits loss memory model names
    recording references sampling scopes stamps statistics strictness threads unblockable watching
    texels wgsl)
  add_executable(test_fake_${name} test_${name}.c)
  target_link_libraries(test_fake_${name} PRIVATE fake)
  add_dependencies(fake-tests test_fake_${name})
  add_test(NAME fake_${name} COMMAND test_fake_${name})
  set_tests_properties(fake_${name} PROPERTIES LABELS fake TIMEOUT 120)
endforeach()
# Its million frames take minutes under ThreadSanitizer on a busy machine.
set_tests_properties(fake_memory PROPERTIES TIMEOUT 900)
