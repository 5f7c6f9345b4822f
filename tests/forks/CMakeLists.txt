add_executable(test_forks_fake test_fake.c)
target_link_libraries(test_forks_fake PRIVATE fake)
target_include_directories(test_forks_fake PRIVATE ../fake)
add_test(NAME forks_fake COMMAND test_forks_fake)

add_executable(forking_program forking_program.c)
target_link_libraries(forking_program PRIVATE example_device Threads::Threads)
add_test(NAME forks_device COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/device.sh"
  $<TARGET_FILE:gpulap-cli> $<TARGET_FILE:forking_program>)
set_tests_properties(forks_fake forks_device PROPERTIES TIMEOUT 300)
