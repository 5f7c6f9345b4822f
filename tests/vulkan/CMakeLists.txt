pkg_check_modules(vulkan_loader REQUIRED IMPORTED_TARGET vulkan)
find_program(GLSLANG glslangValidator)
if(NOT GLSLANG)
  message(STATUS "Without glslangValidator there are no tests of the Vulkan layer")
  return()
endif()
add_compile_definitions(_GNU_SOURCE)

# gpulap_test_shaders(TARGET FILE... [OPTIONS option...])
# Lets the target include work_comp.h, which has the SPIR-V of work.comp as the array work_comp.
function(gpulap_test_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 its "" "" OPTIONS)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_shaders")
  file(MAKE_DIRECTORY "${folder}")
  target_include_directories(${target} SYSTEM PRIVATE "${folder}")
  foreach(source IN LISTS its_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} name)
    add_custom_command(OUTPUT "${folder}/${name}.h"
      COMMAND "${GLSLANG}" --quiet -V ${its_OPTIONS} --vn ${name} -o "${folder}/${name}.h" "${source}"
      DEPENDS "${source}"
      VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${name}.h")
  endforeach()
endfunction()

add_library(vulkan_rig STATIC rig/device.c rig/resources.c)
target_include_directories(vulkan_rig PUBLIC rig)
target_link_libraries(vulkan_rig PUBLIC PkgConfig::vulkan_loader)

# A program that links these can add steps of its own.
set(scripts ../record/programs)
add_library(vulkan_step_objects OBJECT ${scripts}/main.c ${scripts}/no_leak_check.c
  ${scripts}/process.c ${scripts}/script.c steps/buffers.c steps/commands.c steps/devices.c
  steps/extensions.c steps/queries.c steps/submits.c steps/waits.c)
target_include_directories(vulkan_step_objects PUBLIC steps ${scripts})
target_link_libraries(vulkan_step_objects PUBLIC vulkan_rig Threads::Threads)
gpulap_test_shaders(vulkan_step_objects shaders/cover.vert shaders/tint.frag shaders/work.comp)
gpulap_test_shaders(vulkan_step_objects shaders/nothing.mesh shaders/rays.rgen
  OPTIONS --target-env vulkan1.2)

add_executable(vulkan_steps)
target_link_libraries(vulkan_steps PRIVATE vulkan_step_objects)

add_library(vulkan_mock MODULE mock/commands.c mock/driver.c mock/executables.c mock/gpu.c
  mock/instance.c mock/objects.c mock/queues.c mock/naming.c)
target_compile_options(vulkan_mock PRIVATE -Wno-unused-parameter)
target_include_directories(vulkan_mock PRIVATE ${vulkan_loader_INCLUDE_DIRS})
target_link_libraries(vulkan_mock PRIVATE Threads::Threads)
file(GENERATE OUTPUT mock.json CONTENT [[{"file_format_version": "1.0.0",
  "ICD": {"library_path": "$<TARGET_FILE:vulkan_mock>", "api_version": "1.3.0"}}
]])
add_dependencies(vulkan_steps vulkan_mock)

add_executable(random_script random_script.c)

# gpulap_vulkan_test(NAME): runs NAME.sh of the current folder as the test vulkan_NAME.
function(gpulap_vulkan_test name)
  add_test(NAME vulkan_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh")
  set_tests_properties(vulkan_${name} PROPERTIES LABELS vulkan TIMEOUT 300
    ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR};SANITIZE=${GPULAP_SANITIZE}")
endfunction()

# The same for one that needs the programs of tests/programs.
if(NOT GPULAP_PROGRAMS)
  set(GPULAP_PROGRAMS "$ENV{GPULAP_PROGRAMS}")
endif()
function(gpulap_vulkan_test_of_programs name)
  if(GPULAP_PROGRAMS AND NOT GPULAP_SANITIZE)
    gpulap_vulkan_test(${name})
    set_property(TEST vulkan_${name} APPEND PROPERTY ENVIRONMENT "PROGRAMS=${GPULAP_PROGRAMS}")
  endif()
endfunction()

foreach(name buffers devices endings frames growth labels lavapipe options queues random random_overlap
    rows shortage sweep uploads)
  gpulap_vulkan_test(${name})
endforeach()

add_subdirectory(edits)
add_subdirectory(names)
add_subdirectory(workloads)
