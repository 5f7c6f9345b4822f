add_executable(test_recording test_recording.c)
target_link_libraries(test_recording PRIVATE gpulap-reader PkgConfig::cmocka)
add_test(NAME recording COMMAND test_recording)

foreach(name report saved_forms refusals imported slips narrow)
  add_test(NAME command_${name}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" $<TARGET_FILE:gpulap-cli>)
endforeach()

# A sanitizer reserves more address space than this test allows.
if(NOT GPULAP_SANITIZE)
  add_test(NAME command_limits COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/limits.sh" $<TARGET_FILE:gpulap-cli>)
endif()
