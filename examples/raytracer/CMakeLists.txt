# Joins WGSL files into one module, which the target sees as `const char name[]`.
function(demo_embed_wgsl target name)
  set(sources ${ARGN})
  list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.c")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DSOURCES=${sources}" "-DOUTPUT=${output}"
            -P "${script}"
    DEPENDS ${sources} "${script}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()

function(demo_embed_shaders target)
  demo_embed_wgsl(${target} tracer_wgsl shaders/traversal.wgsl shaders/frame.wgsl
    shaders/surface.wgsl shaders/light.wgsl shaders/rays.wgsl shaders/develop.wgsl)
  demo_embed_wgsl(${target} display_wgsl shaders/display.wgsl)
endfunction()

if(EMSCRIPTEN)
  include(web.cmake)
  return()
endif()

pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(glfw REQUIRED IMPORTED_TARGET glfw3)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

# The parts that the tests also link.
add_library(demo_parts STATIC
  camera.c geometry.c mesh.c message.c octree.c readback.c readout.c resources.c scene.c showcase.c)
target_include_directories(demo_parts PUBLIC .)
target_link_libraries(demo_parts PUBLIC example_device m PRIVATE PkgConfig::assimp)

add_executable(gpulap-demo
  display.c lettering.c loop.c main.c options.c outputs.c show.c snapshot.c stage.c still.c table.c
  tracer.c window.c)
target_link_libraries(gpulap-demo PRIVATE demo_parts PkgConfig::glfw PkgConfig::stb)
# As a command of gpulap's, it writes files as the others do. A shared library hides that code.
target_include_directories(gpulap-demo PRIVATE "${PROJECT_SOURCE_DIR}/src")
if(BUILD_SHARED_LIBS)
  target_link_libraries(gpulap-demo PRIVATE lap-base)
endif()
set_target_properties(gpulap-demo PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/gpulap")
set_property(GLOBAL APPEND PROPERTY GPULAP_HELPERS gpulap-demo)
demo_embed_shaders(gpulap-demo)

add_subdirectory(tests)
