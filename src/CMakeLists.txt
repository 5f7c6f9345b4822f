# The half that needs no WebGPU. The command and the fake-backend tests link only this.
add_library(gpulap-core OBJECT
  base/error.c base/lives.c base/memory.c base/names.c base/texels.c base/thread_number.c
  timeline/correlation.c timeline/frame.c timeline/gpu_clock.c timeline/series.c timeline/shift.c timeline/sort.c
  timeline/coarse.c timeline/prices.c timeline/totals.c timeline/warm_up.c timeline/words.c
  timeline/period.c timeline/shared_begins.c profiler/timing.c
  inspector/bottlenecks.c inspector/distortion.c inspector/doubts.c inspector/drift.c
  inspector/graph_findings.c inspector/graph_summary.c inspector/graph_times.c inspector/graphs.c
  inspector/hitches.c inspector/inspector.c inspector/observers.c inspector/snapshot.c
  inspector/findings.c inspector/remarks.c inspector/stamp_cost.c inspector/tallies.c inspector/summary.c
  profiler/graph_hooks.c recording/plan_events.c plan/fields.c plan/plan.c plan/shape.c
  job/milliseconds.c pace/clock.c pace/frames.c pace/pace.c pace/pacer.c pace/sizer.c profiler/recent.c
  recording/events.c recording/lanes.c recording/output.c recording/writer.c
  profiler/batch.c profiler/collect.c profiler/completion.c profiler/cpu_log.c profiler/driving.c profiler/encoders.c
  profiler/fence.c profiler/frames.c profiler/freshness.c profiler/pool.c profiler/profiler.c
  profiler/brackets.c profiler/references.c profiler/dispatches.c profiler/feed.c profiler/recorder.c
  profiler/sampler.c profiler/scopes.c profiler/signal.c profiler/submit.c)
if(EMSCRIPTEN)
  target_sources(gpulap-core PRIVATE base/platform_web.c)
elseif(WIN32)
  target_sources(gpulap-core PRIVATE base/platform_windows.c)
else()
  set(system_libraries Threads::Threads m)
  target_sources(gpulap-core PRIVATE base/platform_posix.c)
endif()
add_subdirectory(base)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(gpulap-core PRIVATE job/job.c job/page.c job/pgpu.c)
else()
  target_sources(gpulap-core PRIVATE job/unqueued.c)
endif()
target_include_directories(gpulap-core PUBLIC "${PROJECT_SOURCE_DIR}/include" .)
target_link_libraries(gpulap-core PUBLIC ${system_libraries})
if(WIN32 AND BUILD_SHARED_LIBS)
  target_compile_definitions(gpulap-core PUBLIC GPULAP_BUILDING_DLL)
endif()

# That half as a library, for a program that paces itself without WebGPU.
add_library(gpulap-pace STATIC $<TARGET_OBJECTS:gpulap-core>)
add_library(gpulap::pace ALIAS gpulap-pace)
target_include_directories(gpulap-pace PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(gpulap-pace PUBLIC ${system_libraries})
set_target_properties(gpulap-pace PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# The backend, which reaches WebGPU through a table: the capture library links none.
add_library(gpulap-backend OBJECT webgpu/answers.c webgpu/backend.c webgpu/calls.c webgpu/dispatches.c
  webgpu/llvmpipe.c webgpu/pass_state.c)
if(EMSCRIPTEN)
  target_sources(gpulap-backend PRIVATE webgpu/browser_web.c)
  target_compile_options(gpulap-backend PRIVATE $<TARGET_PROPERTY:gpulap::wgpu,INTERFACE_COMPILE_OPTIONS>)
else()
  target_sources(gpulap-backend PRIVATE webgpu/dawn.c webgpu/wgpu_native.c)
endif()
target_include_directories(gpulap-backend SYSTEM PUBLIC
  $<TARGET_PROPERTY:gpulap::wgpu,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(gpulap-backend PUBLIC gpulap-core)

# Makes what links it speak the ABI of Dawn and wgpu-native 29, with only version 27's header.
add_library(gpulap-current-abi INTERFACE)
target_compile_options(gpulap-current-abi INTERFACE
  "SHELL:-include \"${CMAKE_CURRENT_SOURCE_DIR}/webgpu/current_abi.h\"")

add_library(gpulap webgpu/linked.c webgpu/wrappers.c webgpu/dispatch_wrappers.c)
add_library(gpulap::gpulap ALIAS gpulap)
target_include_directories(gpulap PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(gpulap PUBLIC gpulap::wgpu PRIVATE gpulap-backend gpulap-core)
set_target_properties(gpulap PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

add_subdirectory(compare)
add_subdirectory(graph)
add_subdirectory(report)
add_subdirectory(web EXCLUDE_FROM_ALL)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND wgpu_is_27)
  add_subdirectory(capture EXCLUDE_FROM_ALL)
  add_subdirectory(queue EXCLUDE_FROM_ALL)
endif()
