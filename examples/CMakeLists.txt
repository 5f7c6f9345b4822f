add_library(example_device STATIC common/device$<$<BOOL:${EMSCRIPTEN}>:_web>.c)
target_include_directories(example_device PUBLIC common)
target_link_libraries(example_device PUBLIC gpulap::gpulap)

add_subdirectory(raytracer)
if(EMSCRIPTEN)
  return()
endif()

add_subdirectory(compute)

# Its own CMakeLists.txt is for an installed gpulap.
add_executable(frame-loop frame_loop/main.c)
target_link_libraries(frame-loop PRIVATE gpulap::gpulap)

foreach(name plain kernel)
  add_executable(${name} ${name}/main.c)
  target_link_libraries(${name} PRIVATE gpulap::wgpu)
endforeach()
