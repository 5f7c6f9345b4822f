add_library(recording-helpers STATIC collecting.c random_program.c)
target_include_directories(recording-helpers PUBLIC ../fake)
target_link_libraries(recording-helpers PUBLIC fake lap-reader lap-channel)

foreach(name channel codec collector round_trip work)
  add_executable(test_recording_${name} test_${name}.c)
  target_link_libraries(test_recording_${name} PRIVATE recording-helpers)
  add_test(NAME recording_${name} COMMAND test_recording_${name})
  set_tests_properties(recording_${name} PROPERTIES LABELS fake TIMEOUT 120)
endforeach()

add_test(NAME recording_unknowns
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/unknowns.sh" $<TARGET_FILE:gpulap-cli>)
