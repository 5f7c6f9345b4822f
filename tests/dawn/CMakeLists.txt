add_executable(layout_dawn layout.c)
target_link_libraries(layout_dawn PRIVATE gpulap::test-dawn)
add_executable(layout_declared layout.c)
target_link_libraries(layout_declared PRIVATE gpulap-current-abi gpulap::wgpu)
foreach(program layout_dawn layout_declared)
  target_include_directories(${program} PRIVATE "${PROJECT_SOURCE_DIR}/include")
endforeach()
add_test(NAME dawn_layout COMMAND bash -c [[a=$("$0") && b=$("$1") && diff <(echo "$a") <(echo "$b")]]
  $<TARGET_FILE:layout_dawn> $<TARGET_FILE:layout_declared>)

# The library again, with Dawn's header.
add_library(gpulap-on-dawn STATIC)
foreach(folder webgpu library graph)
  get_target_property(sources lap-${folder} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}/src/${folder}")
    target_sources(gpulap-on-dawn PRIVATE "${source}")
  endforeach()
endforeach()
target_link_libraries(gpulap-on-dawn PUBLIC gpulap::test-dawn lap-pace lap-report)

add_library(dawn_rig STATIC rig_dawn.c ../device/rig.c ../device/work.c ../../examples/common/device.c)
target_include_directories(dawn_rig PUBLIC ../device ../../examples/common)
target_link_libraries(dawn_rig PUBLIC gpulap-on-dawn PkgConfig::cmocka)
if(GPULAP_SANITIZE MATCHES address)
  target_sources(dawn_rig INTERFACE ../../examples/common/keep_drivers.c)
endif()

function(test_on_dawn name)
  add_executable(test_dawn_${name} ${ARGN})
  target_link_libraries(test_dawn_${name} PRIVATE dawn_rig)
  add_test(NAME dawn_${name} COMMAND test_dawn_${name})
endfunction()

foreach(name attribution completion details dispatches encoders graph_timing request teardown
    transparency)
  test_on_dawn(${name} ../device/test_${name}.c)
endforeach()
test_on_dawn(graph ../graph/test_device.c ../graph/random_graph.c)
test_on_dawn(only test_dawn.c)

add_test(NAME dawn_user_project COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/user_project.sh" "${GPULAP_DAWN}")
add_test(NAME dawn_procs COMMAND env "BUILD=${PROJECT_BINARY_DIR}" "DAWN=${GPULAP_DAWN}"
  "SANITIZE=${GPULAP_SANITIZE}" "${CMAKE_CURRENT_SOURCE_DIR}/procs.sh")

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES
  LABELS dawn TIMEOUT 200 ENVIRONMENT "${dawn_test_environment}")
set_property(TEST dawn_user_project APPEND PROPERTY LABELS setup)
