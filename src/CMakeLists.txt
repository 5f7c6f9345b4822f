foreach(folder base plan job outputs timeline frames watch recording inspector report profiler webgpu library
    graph pace)
  add_subdirectory(${folder})
endforeach()
if(GPULAP_TOOLS)
  add_subdirectory(text)
  add_subdirectory(console)
  add_subdirectory(measured)
  add_subdirectory(tables)
  add_subdirectory(web EXCLUDE_FROM_ALL)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND wgpu_is_27)
  add_subdirectory(channel)
  add_subdirectory(capture EXCLUDE_FROM_ALL)
  if(GPULAP_TOOLS)
    add_subdirectory(vulkan EXCLUDE_FROM_ALL)
  endif()
  add_subdirectory(queue)
endif()

add_library(gpulap)
add_library(gpulap::gpulap ALIAS gpulap)
gpulap_gather(gpulap library graph pace)
target_link_libraries(gpulap PUBLIC gpulap::wgpu)

# For a program that paces itself without WebGPU.
add_library(gpulap-pace STATIC)
add_library(gpulap::pace ALIAS gpulap-pace)
gpulap_gather(gpulap-pace pace)

foreach(library gpulap gpulap-pace)
  target_include_directories(${library} PUBLIC "${PROJECT_SOURCE_DIR}/include")
  set_target_properties(${library} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
endforeach()
