add_library(compare_chance STATIC chance.c made_up.c)
target_link_libraries(compare_chance PUBLIC lap-compare PkgConfig::cmocka)

foreach(name gate_simulation in_memory kernel opinion ranking simulation statistics)
  add_executable(test_verdicts_${name} test_${name}.c)
  target_link_libraries(test_verdicts_${name} PRIVATE compare_chance)
  add_test(NAME verdicts_${name} COMMAND test_verdicts_${name})
endforeach()
target_link_libraries(test_verdicts_in_memory PRIVATE lap-tables lap-wording)
target_link_libraries(test_verdicts_opinion PRIVATE lap-doctor)
target_link_libraries(test_verdicts_kernel PRIVATE lap-library)

add_executable(test_verdicts_device_kernel test_device_kernel.c)
target_link_libraries(test_verdicts_device_kernel PRIVATE bench_workload PkgConfig::cmocka m)
target_include_directories(test_verdicts_device_kernel PRIVATE "${PROJECT_SOURCE_DIR}/bench")
add_test(NAME verdicts_device_kernel COMMAND test_verdicts_device_kernel)

foreach(name baselines bench broken compare counts doctor edits endings forms gate matching
    references renames sources sweeps totals)
  add_test(NAME verdicts_${name}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" "${PROJECT_BINARY_DIR}")
endforeach()

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES LABELS verdicts TIMEOUT 600)
