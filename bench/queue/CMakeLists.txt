set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
include_directories(..)

add_executable(bench-queue costs.c ../figures.c)
target_compile_definitions(bench-queue PRIVATE _GNU_SOURCE)
target_link_libraries(bench-queue PRIVATE gpulap::pace)

foreach(name desktop paced shared_kernel)
  add_executable(bench-${name} ${name}.c)
  target_link_libraries(bench-${name} PRIVATE bench_workload)
endforeach()
