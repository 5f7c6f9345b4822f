add_library(gpulap-hooks OBJECT
  binding.c callbacks.c device.c encoders.c exit.c framing.c naming.c objects.c passes.c queue.c
  resources.c sender.c session.c wgsl.c work.c)
target_compile_definitions(gpulap-hooks PUBLIC _GNU_SOURCE)
target_link_libraries(gpulap-hooks PUBLIC gpulap-backend)
target_sources(gpulap-hooks PRIVATE guess.c)

add_library(gpulap-preload MODULE loader.c preloaded.c)
add_library(gpulap-capture STATIC linked.c)
add_library(gpulap::capture ALIAS gpulap-capture)
foreach(library gpulap-preload gpulap-capture)
  target_link_libraries(${library} PRIVATE gpulap-hooks gpulap-backend gpulap-core ${CMAKE_DL_LIBS})
endforeach()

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
file(WRITE "${wrap_options}" ${wraps} "-Wl,--wrap=exit\n")
target_link_options(gpulap-capture INTERFACE "@${wrap_options}")
target_link_libraries(gpulap-capture INTERFACE gpulap::wgpu)
set_target_properties(gpulap-capture PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
