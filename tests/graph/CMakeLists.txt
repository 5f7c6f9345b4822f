# Object libraries, so that the stub's definitions come ahead of the real WebGPU's.
add_library(graph_stub OBJECT stub.c)
target_include_directories(graph_stub PUBLIC .)
target_link_libraries(graph_stub PUBLIC gpulap::gpulap)

add_library(graph_sketch OBJECT sketch.c)
target_include_directories(graph_sketch PUBLIC "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(graph_sketch PUBLIC graph_stub PkgConfig::cmocka)
# The tests give a descriptor's first fields by position, and leave the rest at zero.
target_compile_options(graph_sketch PUBLIC -Wno-missing-field-initializers)

add_library(graph_random STATIC random_graph.c)
target_include_directories(graph_random PUBLIC .)
target_link_libraries(graph_random PUBLIC gpulap::gpulap)

foreach(name encoding failures order random refusals reuse)
  add_executable(test_graph_${name} test_${name}.c)
  target_link_libraries(test_graph_${name} PRIVATE graph_sketch graph_stub graph_random)
  add_test(NAME graph_${name} COMMAND test_graph_${name})
  set_tests_properties(graph_${name} PROPERTIES LABELS graph TIMEOUT 120)
endforeach()
target_link_options(test_graph_failures PRIVATE LINKER:--wrap=clock_gettime)

foreach(name device references unheard)
  add_executable(test_graph_${name} test_${name}.c)
  target_include_directories(test_graph_${name} PRIVATE ../device)
  target_link_libraries(test_graph_${name} PRIVATE device_rig graph_random)
  add_test(NAME graph_${name} COMMAND test_graph_${name})
  set_tests_properties(graph_${name} PROPERTIES LABELS "device;graph" TIMEOUT 300)
endforeach()
target_link_libraries(test_graph_references PRIVATE lap-reader)
