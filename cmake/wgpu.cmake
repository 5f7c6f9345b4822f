# Defines gpulap::wgpu, from the prefix in WGPU_ROOT (a variable or the environment) or the system.
if(EMSCRIPTEN)
  add_library(gpulap::wgpu INTERFACE IMPORTED GLOBAL)
  return()
endif()

if(NOT WGPU_ROOT)
  set(WGPU_ROOT "$ENV{WGPU_ROOT}")
endif()
if(WGPU_ROOT)
  get_filename_component(wgpu_prefix "${WGPU_ROOT}" ABSOLUTE BASE_DIR "${CMAKE_SOURCE_DIR}")
  set(wgpu_where PATHS "${wgpu_prefix}" NO_DEFAULT_PATH)
endif()
find_path(wgpu_headers wgpu.h ${wgpu_where} PATH_SUFFIXES include/webgpu include webgpu NO_CACHE)
find_library(wgpu_library wgpu_native ${wgpu_where} PATH_SUFFIXES lib lib64 NO_CACHE)
if(NOT wgpu_headers OR NOT wgpu_library OR NOT EXISTS "${wgpu_headers}/webgpu.h")
  message(FATAL_ERROR "No wgpu-native in WGPU_ROOT ('${WGPU_ROOT}'). It must be a prefix with "
    "webgpu.h and wgpu.h in include/ or include/webgpu/, and libwgpu_native in lib/.")
endif()

file(STRINGS "${wgpu_headers}/webgpu.h" wgpu_pass_writes REGEX "WGPUComputePassTimestampWrites")
file(STRINGS "${wgpu_headers}/wgpu.h" wgpu_period REGEX "wgpuQueueGetTimestampPeriod")
if(NOT wgpu_pass_writes OR NOT wgpu_period)
  message(FATAL_ERROR "The headers in ${wgpu_headers} are not those of wgpu-native 27.")
endif()

# A copy makes the build movable, and keeps the prefix off the library search path: conda's has a
# C++ runtime there, which may be too old for the system's drivers. A parent project gets no copy,
# since it may link the original too.
if(PROJECT_IS_TOP_LEVEL AND wgpu_library MATCHES "\\.so$")
  set(wgpu_location "${PROJECT_BINARY_DIR}/lib/libwgpu_native.so")
  configure_file("${wgpu_library}" "${wgpu_location}" COPYONLY)
  add_library(gpulap::wgpu SHARED IMPORTED GLOBAL)
else()
  set(wgpu_location "${wgpu_library}")
  add_library(gpulap::wgpu UNKNOWN IMPORTED GLOBAL)
endif()
set_target_properties(gpulap::wgpu PROPERTIES
  IMPORTED_LOCATION "${wgpu_location}"
  IMPORTED_NO_SONAME TRUE
  INTERFACE_INCLUDE_DIRECTORIES "${wgpu_headers}"
  INTERFACE_LINK_LIBRARIES "${CMAKE_DL_LIBS}")
