add_library(bench_workload STATIC by_hand.c figures.c workload.c)
target_link_libraries(bench_workload PUBLIC example_device)

foreach(name agreement bandwidth dispatches frames steady)
  add_executable(bench-${name} ${name}.c)
  target_link_libraries(bench-${name} PRIVATE bench_workload)
endforeach()
# It counts the library's waits by standing in for these.
target_link_options(bench-steady PRIVATE LINKER:--wrap=nanosleep,--wrap=wgpuDevicePoll)

add_subdirectory(queue)

add_test(NAME bench_runs COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${PROJECT_BINARY_DIR}")
# The plain example exits without releasing anything, as real programs do.
set_tests_properties(bench_runs PROPERTIES LABELS device TIMEOUT 300
  ENVIRONMENT "BENCH_TRIAL=1;LSAN_OPTIONS=detect_leaks=0")
add_test(NAME bench_panels_runs COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${PROJECT_BINARY_DIR}" panels)
set_tests_properties(bench_panels_runs PROPERTIES LABELS web TIMEOUT 300 ENVIRONMENT BENCH_TRIAL=1)
add_subdirectory(graph)
add_subdirectory(verdicts)
