add_compile_definitions(_GNU_SOURCE)

# The hooks are built for each generation of webgpu.h, into one object that shows only its table;
# see abi.h.
set(backend_27 lap-webgpu)
set(backend_current lap-webgpu-current)
foreach(abi 27 current)
  set(hooks lap-hooks-${abi})
  add_library(${hooks} OBJECT abi.c alike.c bind_groups.c bindings.c books.c buffers.c bundles.c
    callbacks.c check_copies.c check_maps.c check_notes.c check_passes.c check_pipelines.c
    check_surfaces.c check_writers.c device.c encoders.c errors.c exit.c informant.c memory.c objects.c passes.c
    pipelines.c polls.c queue.c requests.c resources.c shaders.c spares.c swaps.c table.c tally.c textures.c
    work.c)
  target_compile_definitions(${hooks} PRIVATE LAP_THIS_ABI=lap_abi_${abi})
  target_link_libraries(${hooks} PRIVATE lap-webgpu)
  if(abi STREQUAL current)
    target_link_libraries(${hooks} PRIVATE gpulap-current-abi)
  endif()
  set(objects $<TARGET_OBJECTS:${hooks}> $<TARGET_OBJECTS:${backend_${abi}}>)
  add_custom_command(OUTPUT sealed-${abi}.o
    COMMAND "${CMAKE_LINKER}" -r -o joined-${abi}.o ${objects}
    COMMAND "${CMAKE_OBJCOPY}" --keep-global-symbol=lap_abi_${abi} joined-${abi}.o sealed-${abi}.o
    DEPENDS ${hooks} ${backend_${abi}} ${objects}
    COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND sealed "${CMAKE_CURRENT_BINARY_DIR}/sealed-${abi}.o")
endforeach()
add_custom_target(gpulap-sealed-hooks DEPENDS ${sealed})

add_library(gpulap-preload MODULE loader.c preloaded.c)
add_library(gpulap-capture STATIC linked.c)
add_library(gpulap::capture ALIAS gpulap-capture)
foreach(library gpulap-preload gpulap-capture)
  add_dependencies(${library} gpulap-sealed-hooks)
  target_sources(${library} PRIVATE binding.c layer.c ${sealed})
  target_include_directories(${library} PRIVATE
    $<TARGET_PROPERTY:lap-webgpu,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(${library} PRIVATE ${CMAKE_DL_LIBS})
endforeach()
target_link_libraries(gpulap-preload PRIVATE lap-watch lap-channel lap-profiler)
if(NOT GPULAP_SANITIZE)
  target_link_options(gpulap-preload PRIVATE LINKER:--no-undefined)
endif()
gpulap_gather(gpulap-capture watch channel profiler)

# A program that uses the gpulap library must keep its own copy of it.
target_link_options(gpulap-preload PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" "LINKER:-z,nodelete")

# Each name is room for a path; see src/cli/record/drop_in.c.
add_library(gpulap-drop-in MODULE drop_in.c)
foreach(filler 1 2)
  string(REPEAT ${filler} 4096 room)
  target_link_options(gpulap-drop-in PRIVATE "LINKER:--auxiliary=${room}")
endforeach()
add_dependencies(gpulap-preload gpulap-drop-in)
set_target_properties(gpulap-preload gpulap-drop-in PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/gpulap")

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS functions.h)
file(READ functions.h functions)
string(REGEX MATCHALL "X\\([A-Za-z]+\\)" wraps "${functions}")
list(TRANSFORM wraps REPLACE "X\\((.*)\\)" "-Wl,--wrap=wgpu\\1\n")
set(wrap_options "${PROJECT_BINARY_DIR}/lib/gpulap-capture.options")
list(APPEND wraps "-Wl,--wrap=exit\n")
# linked.c's weak references take nothing from an archive. These bring in the members that hold them.
file(WRITE "${wrap_options}" ${wraps} "-Wl,-u,wgpuDevicePoll,-u,wgpuGetVersion\n")
file(WRITE "${PROJECT_BINARY_DIR}/lib/gpulap-capture-dawn.options" ${wraps} "-Wl,-u,wgpuDeviceTick\n")
target_link_options(gpulap-capture INTERFACE "@${wrap_options}")
target_link_libraries(gpulap-capture INTERFACE gpulap::wgpu)
set_target_properties(gpulap-capture PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
