find_path(GPULAP_VULKAN_HEADERS vulkan/vk_layer.h)
find_path(GPULAP_UTHASH uthash.h)
if(NOT GPULAP_VULKAN_HEADERS OR NOT GPULAP_UTHASH)
  message(WARNING "Without Vulkan's headers and uthash, gpulap record will see no Vulkan program")
  return()
endif()

add_library(gpulap-vulkan MODULE
  chains.c
  device.c
  features.c
  handles.c
  instance.c
  layer.c
  naming.c
  registry.c
  resets.c
  sharing.c)
target_include_directories(gpulap-vulkan SYSTEM PRIVATE "${GPULAP_VULKAN_HEADERS}" "${GPULAP_UTHASH}")
target_compile_definitions(gpulap-vulkan PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(gpulap-vulkan PRIVATE lap-watch lap-channel)
# The loader closes a layer with its last instance, but the exit handler must stay.
target_link_options(gpulap-vulkan PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" "LINKER:-z,nodelete")
# The WebGPU hooks find it by this name.
target_link_options(gpulap-vulkan PRIVATE LINKER:-soname,libgpulap-vulkan.so)
if(NOT GPULAP_SANITIZE)
  target_link_options(gpulap-vulkan PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(gpulap-vulkan PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/gpulap")
configure_file(manifest.json "${PROJECT_BINARY_DIR}/lib/gpulap/vulkan/implicit_layer.d/gpulap.json"
  COPYONLY)
add_dependencies(gpulap-preload gpulap-vulkan)
