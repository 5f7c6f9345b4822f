# The ray tracer as a page: the target web-demo fills the folder demo/.
find_path(stb_headers stb_easy_font.h PATHS /usr/include /usr/local/include PATH_SUFFIXES stb
  NO_CMAKE_FIND_ROOT_PATH)
if(NOT stb_headers)
  message(STATUS "Without stb's headers there is no web-demo")
  return()
endif()

set(site "${PROJECT_BINARY_DIR}/demo")
# A copy, since its folder may also hold the system's own C headers.
configure_file("${stb_headers}/stb_easy_font.h" stb/stb_easy_font.h COPYONLY)
add_executable(raytracer
  camera.c display.c geometry.c lettering.c main_web.c message.c octree.c readout.c resources.c
  scene.c show.c showcase.c stage.c tracer.c window_web.c)
demo_embed_shaders(raytracer)
target_include_directories(raytracer SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/stb")
target_link_libraries(raytracer PRIVATE example_device)
target_link_options(raytracer PRIVATE -sEXPORT_ES6 -sENVIRONMENT=web -sALLOW_MEMORY_GROWTH
  -sSTACK_SIZE=1MB -sEXPORTED_RUNTIME_METHODS=FS,UTF8ToString)
set_target_properties(raytracer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${site}")

add_custom_target(web-demo
  COMMAND "${PROJECT_SOURCE_DIR}/scripts/get-web-packages.sh" bundle
  COMMAND node "${PROJECT_SOURCE_DIR}/web/demo/build.js" "${site}"
  DEPENDS raytracer VERBATIM)
