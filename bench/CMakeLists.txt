add_library(bench_workload STATIC workload.c)
target_link_libraries(bench_workload PUBLIC example_device)

add_executable(bench-frames by_hand.c frames.c)
add_executable(bench-steady steady.c)
foreach(program bench-frames bench-steady)
  target_link_libraries(${program} PRIVATE bench_workload)
endforeach()
# It counts the library's waits by standing in for these.
target_link_options(bench-steady PRIVATE LINKER:--wrap=nanosleep,--wrap=wgpuDevicePoll)

add_test(NAME bench_runs COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${PROJECT_BINARY_DIR}")
set_tests_properties(bench_runs PROPERTIES ENVIRONMENT BENCH_TRIAL=1 LABELS device TIMEOUT 300)
