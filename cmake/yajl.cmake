# Defines gpulap::yajl: the system's, or for WebAssembly one built from the source in YAJL_SOURCE,
# which scripts/get-yajl.sh provides.
if(NOT EMSCRIPTEN)
  pkg_check_modules(yajl REQUIRED IMPORTED_TARGET GLOBAL yajl)
  add_library(gpulap::yajl ALIAS PkgConfig::yajl)
  return()
endif()

file(GLOB yajl_sources "${YAJL_SOURCE}/src/yajl*.c")
list(FILTER yajl_sources EXCLUDE REGEX "yajl_version\\.c$")
file(GLOB yajl_headers "${YAJL_SOURCE}/src/api/*.h")
file(COPY ${yajl_headers} DESTINATION "${CMAKE_CURRENT_BINARY_DIR}/include/yajl")
add_library(yajl STATIC EXCLUDE_FROM_ALL ${yajl_sources})
add_library(gpulap::yajl ALIAS yajl)
target_include_directories(yajl SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/include")
target_compile_options(yajl PRIVATE -w -O2)
