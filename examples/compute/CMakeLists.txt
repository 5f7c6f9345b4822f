add_executable(compute main.c query.c readback.c search.c)
target_link_libraries(compute PRIVATE example_device m)
demo_embed_wgsl(compute search_wgsl search.wgsl)

add_test(NAME example_compute COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test.sh"
  $<TARGET_FILE:compute> $<TARGET_FILE:gpulap-cli>)
set_tests_properties(example_compute PROPERTIES LABELS device TIMEOUT 300)
