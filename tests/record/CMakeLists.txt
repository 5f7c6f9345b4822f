pkg_check_modules(x11 REQUIRED IMPORTED_TARGET x11)
add_compile_definitions(_GNU_SOURCE)

set(step_sources programs/devices.c programs/encoders.c programs/holdings.c programs/jumble.c
  programs/novelties.c programs/passes.c programs/process.c programs/results.c programs/script.c
  programs/shading.c programs/workloads.c)
add_library(record_steps OBJECT ${step_sources} programs/wgpu_native.c)
target_include_directories(record_steps PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(record_steps PUBLIC gpulap::wgpu Threads::Threads)
add_library(record_main OBJECT programs/main.c programs/no_leak_check.c)

add_executable(steps programs/window.c)
target_link_libraries(steps PRIVATE record_main record_steps PkgConfig::x11)

add_executable(steps_with_library programs/library.c)
target_link_libraries(steps_with_library PRIVATE record_main record_steps gpulap::gpulap)

add_executable(steps_with_capture programs/allocations.c programs/library.c)
target_link_options(steps_with_capture PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
target_link_libraries(steps_with_capture PRIVATE
  record_main record_steps gpulap::gpulap gpulap::capture)

add_library(steps_plugin MODULE)
target_link_libraries(steps_plugin PRIVATE record_steps)
add_executable(host programs/host.c programs/no_leak_check.c)
target_link_libraries(host PRIVATE ${CMAKE_DL_LIBS})

foreach(kind versioned unversioned old_dawn)
  add_library(${kind}_abi SHARED programs/other_abi.c)
  add_executable(${kind}_user programs/other_abi_user.c)
  target_link_libraries(${kind}_user PRIVATE ${kind}_abi)
endforeach()
target_compile_definitions(unversioned_abi PRIVATE WITHOUT_VERSION)
target_compile_definitions(old_dawn_abi PRIVATE WITHOUT_VERSION WITH_TICK)

# The test of static linking links these two archives by hand, as a user would.
add_custom_command(OUTPUT stand_in.c
  COMMAND awk -v output=stand_in.c -f "${CMAKE_CURRENT_SOURCE_DIR}/programs/stand_in.awk"
          "${wgpu_headers}/webgpu.h" "${wgpu_headers}/wgpu.h"
  DEPENDS programs/stand_in.awk
  VERBATIM)
add_library(stand_in STATIC stand_in.c)
target_include_directories(stand_in SYSTEM PRIVATE "${wgpu_headers}")
target_compile_options(stand_in PRIVATE -w -O0 -fno-sanitize=all)
add_library(steps_archive STATIC)
target_link_libraries(steps_archive PRIVATE record_main record_steps)

foreach(name callbacks command contents dispatches endings errors frames growth library linking live losses
    memory names nothing outputs processes python references sampling shaders sharing signals transparency
    work workloads)
  add_test(NAME record_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh")
endforeach()

# With the Vulkan layer.
if(TARGET vulkan_step_objects)
  add_library(vulkan_steps_plugin MODULE)
  target_link_libraries(vulkan_steps_plugin PRIVATE vulkan_step_objects)
  add_library(counting_layer MODULE programs/counting_layer.c)
  target_link_options(counting_layer PRIVATE LINKER:-z,nodelete)
  add_library(next_version MODULE programs/next_version.c)
  target_link_libraries(next_version PRIVATE record_steps ${CMAKE_DL_LIBS})
  foreach(name loading once resets)
    add_test(NAME record_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh")
  endforeach()
  set(layer_tests_on_dawn once)
endif()

add_test(NAME record_presents COMMAND xvfb-run -a "${CMAKE_CURRENT_SOURCE_DIR}/presents.sh")
add_test(NAME record_output_checks
  COMMAND xvfb-run -a "${CMAKE_CURRENT_SOURCE_DIR}/output_checks.sh")
add_test(NAME record_validation COMMAND "${PROJECT_SOURCE_DIR}/tests/device/validation.sh"
  "${CMAKE_CURRENT_SOURCE_DIR}/validated.sh")

get_property(tests DIRECTORY PROPERTY TESTS)
set(environment "BUILD=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER};SANITIZE=${GPULAP_SANITIZE}")
set_tests_properties(${tests} PROPERTIES LABELS record TIMEOUT 300 ENVIRONMENT "${environment}")

if(GPULAP_DAWN)
  add_library(dawn_steps OBJECT ${step_sources} programs/dawn.c)
  target_include_directories(dawn_steps PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(dawn_steps PUBLIC gpulap::test-dawn Threads::Threads)
  add_executable(steps_on_dawn)
  add_library(steps_archive_on_dawn STATIC)
  foreach(target steps_on_dawn steps_archive_on_dawn)
    target_link_libraries(${target} PRIVATE record_main dawn_steps)
  endforeach()
  add_executable(steps_with_library_on_dawn programs/library.c)
  target_link_libraries(steps_with_library_on_dawn PRIVATE record_main dawn_steps gpulap-on-dawn)
  foreach(name contents dawn dispatches endings errors frames memory names output_checks
      references shaders transparency
      work workloads ${layer_tests_on_dawn})
    add_test(NAME record_${name}_on_dawn COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh")
    set_tests_properties(record_${name}_on_dawn PROPERTIES LABELS "record;dawn" TIMEOUT 300
      ENVIRONMENT "${environment};${dawn_test_environment};STEPS=steps_on_dawn;DAWN=${GPULAP_DAWN}")
  endforeach()
endif()
