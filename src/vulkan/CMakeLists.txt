find_path(GPULAP_VULKAN_HEADERS vulkan/vk_layer.h)
find_path(GPULAP_UTHASH uthash.h)
find_path(GPULAP_SPIRV_HEADERS spirv/unified1/spirv.h)
if(NOT GPULAP_VULKAN_HEADERS OR NOT GPULAP_SPIRV_HEADERS OR NOT GPULAP_UTHASH)
  message(WARNING
    "Without the headers of Vulkan, SPIR-V and uthash, gpulap record will see no Vulkan program")
  return()
endif()

add_library(gpulap-vulkan MODULE
  assembly.c
  attachments.c
  barriers.c
  binaries.c
  bindings.c
  buffers.c
  capabilities.c
  census.c
  chains.c
  check_hooks.c
  clock.c
  collect.c
  commands.c
  copy_effects.c
  couriers.c
  descriptor_sets.c
  device.c
  edit_fit.c
  edits.c
  effects.c
  executables.c
  exit.c
  features.c
  flight.c
  formats.c
  glances.c
  handles.c
  host_buffers.c
  images.c
  instance.c
  internal_shaders.c
  labels.c
  layer.c
  memory.c
  meter.c
  modules.c
  naming.c
  object_names.c
  objects.c
  order.c
  outputs.c
  overlap.c
  overrides.c
  own_fences.c
  passes.c
  pictures.c
  pipeline_builds.c
  pipelines.c
  playback.c
  presents.c
  progress.c
  queue.c
  recorder.c
  registry.c
  resets.c
  runs.c
  secondaries.c
  set_layouts.c
  shaders.c
  sharing.c
  signals.c
  slots.c
  spans.c
  spirv.c
  spirv_layout.c
  spirv_needs.c
  spirv_source.c
  spirv_uses.c
  splice.c
  stampers.c
  stamps.c
  stretch.c
  submission.c
  submit.c
  tally.c
  template.c
  tickets.c
  waits.c
  work.c
  workloads.c)
target_include_directories(gpulap-vulkan SYSTEM PRIVATE "${GPULAP_VULKAN_HEADERS}"
  "${GPULAP_SPIRV_HEADERS}" "${GPULAP_UTHASH}")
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
