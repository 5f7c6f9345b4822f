add_executable(test_recording test_recording.c)
target_link_libraries(test_recording PRIVATE lap-reader lap-inspector PkgConfig::cmocka)
add_test(NAME recording COMMAND test_recording)

add_executable(test_library_outputs test_library_outputs.c)
target_link_libraries(test_library_outputs PRIVATE fake)
target_include_directories(test_library_outputs PRIVATE ../fake)
add_test(NAME library_outputs COMMAND test_library_outputs)
set_tests_properties(library_outputs PROPERTIES TIMEOUT 120)

add_executable(test_units test_units.c)
target_link_libraries(test_units PRIVATE lap-console PkgConfig::cmocka)
add_test(NAME units_c COMMAND test_units "${CMAKE_CURRENT_SOURCE_DIR}/units.txt")
add_test(NAME units_typescript COMMAND node "${PROJECT_SOURCE_DIR}/web/tests/units.js")

foreach(name report saved_forms refusals imported slips narrow outputs work causes)
  add_test(NAME command_${name}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" $<TARGET_FILE:gpulap-cli>)
endforeach()

# A sanitizer reserves more address space than this test allows.
if(NOT GPULAP_SANITIZE)
  add_test(NAME command_limits COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/limits.sh" $<TARGET_FILE:gpulap-cli>)
endif()
