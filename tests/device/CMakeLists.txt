add_library(device_rig STATIC rig.c work.c)
target_link_libraries(device_rig PUBLIC example_device PkgConfig::cmocka Threads::Threads)

foreach(name attribution)
  add_executable(test_device_${name} test_${name}.c)
  target_link_libraries(test_device_${name} PRIVATE device_rig)
  add_test(NAME device_${name} COMMAND test_device_${name})
endforeach()

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES LABELS device TIMEOUT 300)
