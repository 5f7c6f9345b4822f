add_compile_definitions(_GNU_SOURCE)

# Built even where nothing links it, so that it is checked.
add_library(fuzz-mutator OBJECT mutator.c)

# Makes the target fuzz-NAME a fuzzer, or else a test that replays its stored inputs.
function(gpulap_fuzzer name)
  if(GPULAP_SANITIZE MATCHES fuzzer)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz-${name} PRIVATE ${ARGN})
  else()
    target_sources(fuzz-${name} PRIVATE replay.c)
    file(GLOB inputs CONFIGURE_DEPENDS "inputs/${name}/*")
    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    add_test(NAME fuzz_${name} COMMAND fuzz-${name} ${inputs}
      WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  endif()
endfunction()

foreach(name baseline messages recording queue shaders)
  add_executable(fuzz-${name} ${name}.c fuzz.c
    "$<FILTER:$<TARGET_OBJECTS:gpulap-cli>,EXCLUDE,/main\\.c\\.o$>")
  get_target_property(libraries gpulap-cli LINK_LIBRARIES)
  target_link_libraries(fuzz-${name} PRIVATE ${libraries})
  gpulap_fuzzer(${name} fuzz-mutator)
endforeach()

if(TARGET gpulap-vulkan)
  add_executable(fuzz-spirv spirv.c)
  foreach(reader spirv spirv_layout spirv_needs spirv_source spirv_uses)
    target_sources(fuzz-spirv PRIVATE "${PROJECT_SOURCE_DIR}/src/vulkan/${reader}.c")
  endforeach()
  target_include_directories(fuzz-spirv SYSTEM PRIVATE "${GPULAP_SPIRV_HEADERS}")
  target_link_libraries(fuzz-spirv PRIVATE lap-base)
  gpulap_fuzzer(spirv)
endif()

add_executable(fuzz-glsl glsl.c "${PROJECT_SOURCE_DIR}/src/cli/shaders/glsl_source.c")
target_link_libraries(fuzz-glsl PRIVATE lap-base)
gpulap_fuzzer(glsl)

add_executable(fuzz-wgsl wgsl.c)
target_link_libraries(fuzz-wgsl PRIVATE lap-watch)
gpulap_fuzzer(wgsl)

add_executable(fuzz-outputs outputs.c)
target_link_libraries(fuzz-outputs PRIVATE lap-wording)
gpulap_fuzzer(outputs)

add_executable(fuzz-rename rename.c)
target_link_libraries(fuzz-rename PRIVATE lap-timeline)
gpulap_fuzzer(rename)

add_executable(fuzz-bandwidth bandwidth.c)
target_link_libraries(fuzz-bandwidth PRIVATE lap-measured)
gpulap_fuzzer(bandwidth)
