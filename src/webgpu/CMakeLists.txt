# It reaches WebGPU through a table, and so links none.
gpulap_folder(webgpu
  SOURCES answers.c backend.c calls.c dispatches.c informant.c llvmpipe.c own_work.c
    pass_state.c
  USES profiler)
if(EMSCRIPTEN)
  target_sources(lap-webgpu PRIVATE browser_web.c)
  target_compile_options(lap-webgpu PUBLIC $<TARGET_PROPERTY:gpulap::wgpu,INTERFACE_COMPILE_OPTIONS>)
else()
  target_sources(lap-webgpu PRIVATE dawn.c wgpu_native.c)
endif()
target_include_directories(lap-webgpu SYSTEM PUBLIC
  $<TARGET_PROPERTY:gpulap::wgpu,INTERFACE_INCLUDE_DIRECTORIES>)

# Makes what links it speak the ABI of Dawn and wgpu-native 29, with only version 27's header.
add_library(gpulap-current-abi INTERFACE)
target_compile_options(gpulap-current-abi INTERFACE
  "SHELL:-include \"${CMAKE_CURRENT_SOURCE_DIR}/current_abi.h\"")

# The folder again in that ABI, for capture.
if(wgpu_is_27)
  get_target_property(sources lap-webgpu SOURCES)
  add_library(lap-webgpu-current OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(lap-webgpu-current PRIVATE lap-webgpu gpulap-current-abi)
endif()
