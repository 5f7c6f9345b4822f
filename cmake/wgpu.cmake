# Defines gpulap::wgpu, the WebGPU that the library is built for. It is the first of these:
#   the parent project's target named in GPULAP_WEBGPU_TARGET
#   Emscripten's
#   the wgpu-native 27 or 29, or Dawn, in the prefix WGPU_ROOT (a variable or the environment)
#   the system's
# Sets wgpu_is_27, which capture, the demo and the tests need.
set(GPULAP_WEBGPU_TARGET "" CACHE STRING "A target that provides webgpu.h, such as dawn::webgpu_dawn")
set(wgpu_is_27 FALSE)

if(GPULAP_WEBGPU_TARGET OR EMSCRIPTEN)
  add_library(gpulap::wgpu INTERFACE IMPORTED GLOBAL)
  if(GPULAP_WEBGPU_TARGET)
    target_link_libraries(gpulap::wgpu INTERFACE ${GPULAP_WEBGPU_TARGET})
  elseif(EMSCRIPTEN_VERSION VERSION_LESS 4.0.18)
    target_link_options(gpulap::wgpu INTERFACE -sUSE_WEBGPU)
  else()
    target_compile_options(gpulap::wgpu INTERFACE --use-port=emdawnwebgpu)
    target_link_options(gpulap::wgpu INTERFACE --use-port=emdawnwebgpu)
  endif()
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
  find_path(dawn_headers dawn/webgpu.h ${wgpu_where} PATH_SUFFIXES include NO_CACHE)
  find_library(dawn_library webgpu_dawn ${wgpu_where} PATH_SUFFIXES lib lib64 NO_CACHE)
  if(NOT dawn_headers OR NOT dawn_library)
    message(FATAL_ERROR "No WebGPU in WGPU_ROOT ('${WGPU_ROOT}'). It must be a prefix with "
      "webgpu.h and wgpu.h in include/ or include/webgpu/, and libwgpu_native in lib/; or with "
      "include/dawn/webgpu.h, and libwebgpu_dawn in lib/.")
  endif()
  add_library(gpulap::wgpu UNKNOWN IMPORTED GLOBAL)
  set_target_properties(gpulap::wgpu PROPERTIES
    IMPORTED_LOCATION "${dawn_library}"
    INTERFACE_INCLUDE_DIRECTORIES "${dawn_headers}")
  return()
endif()

file(STRINGS "${wgpu_headers}/webgpu.h" wgpu_pass_writes REGEX "WGPUComputePassTimestampWrites")
file(STRINGS "${wgpu_headers}/webgpu.h" wgpu_immediates REGEX "wgpuComputePassEncoderSetImmediates")
file(STRINGS "${wgpu_headers}/wgpu.h" wgpu_period REGEX "wgpuQueueGetTimestampPeriod")
if(NOT wgpu_period OR NOT (wgpu_pass_writes OR wgpu_immediates))
  message(FATAL_ERROR
    "The headers in ${wgpu_headers} are not those of wgpu-native 27, or of 29.0.1 or later.")
elseif(wgpu_pass_writes)
  set(wgpu_is_27 TRUE)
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
