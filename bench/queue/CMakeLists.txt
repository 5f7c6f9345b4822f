set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
include_directories(..)

add_executable(bench-queue costs.c ../figures.c)
target_compile_definitions(bench-queue PRIVATE _GNU_SOURCE)
target_link_libraries(bench-queue PRIVATE gpulap::pace)

add_executable(bench-paced paced.c)
target_link_libraries(bench-paced PRIVATE bench_workload)
