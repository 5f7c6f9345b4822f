# Builds the example against an installed gpulap:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(frame-loop C)
find_package(gpulap REQUIRED)
add_executable(frame-loop main.c)
target_link_libraries(frame-loop PRIVATE gpulap::gpulap)
