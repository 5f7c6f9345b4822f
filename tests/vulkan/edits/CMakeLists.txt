add_executable(vulkan_edited program.c ../../record/programs/no_leak_check.c)
target_link_libraries(vulkan_edited PRIVATE vulkan_rig)
configure_file(ramp.comp stripped.comp COPYONLY)
gpulap_test_shaders(vulkan_edited ramp.comp OPTIONS -g -DFACTOR=3.0 --target-env vulkan1.1)
gpulap_test_shaders(vulkan_edited "${CMAKE_CURRENT_BINARY_DIR}/stripped.comp"
  OPTIONS -DFACTOR=3.0 "-I${CMAKE_CURRENT_SOURCE_DIR}")
gpulap_test_shaders(vulkan_edited pointed.comp OPTIONS -g --target-env vulkan1.2)
gpulap_test_shaders(vulkan_edited mixed.comp shade.frag ../shaders/cover.vert OPTIONS -g)

foreach(name edits outputs)
  gpulap_vulkan_test(${name})
endforeach()
gpulap_vulkan_test_of_programs(edited_objects)
