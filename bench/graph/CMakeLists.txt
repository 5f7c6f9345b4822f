foreach(name memory speed)
  add_executable(bench-graph-${name} ${name}.c)
  target_link_libraries(bench-graph-${name} PRIVATE graph_stub graph_random)
endforeach()
