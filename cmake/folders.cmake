# Each folder of src is one static library, lap-FOLDER. docs/architecture.md says which uses which.

# gpulap_folder(FOLDER SOURCES file... [USES folder...] [LINKS target...] [EXPECTS target...])
# Each uses base. It EXPECTS what it calls, but leaves to the program to link.
function(gpulap_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 its "" "" "SOURCES;USES;LINKS;EXPECTS")
  if(NOT folder STREQUAL base)
    list(APPEND its_USES base)
  endif()
  add_library(lap-${folder} STATIC EXCLUDE_FROM_ALL ${its_SOURCES})
  list(TRANSFORM its_USES PREPEND lap- OUTPUT_VARIABLE used)
  target_link_libraries(lap-${folder} PUBLIC ${used} ${its_LINKS})
  set_target_properties(lap-${folder} PROPERTIES GPULAP_USES "${its_USES}")

  # Links all of it against only what it uses, so that a call to any other folder fails the build.
  # Sanitizers leave their own symbols undefined.
  if(GPULAP_TOOLS AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT GPULAP_SANITIZE)
    add_library(lap-${folder}-alone MODULE $<TARGET_OBJECTS:lap-${folder}>)
    target_link_libraries(lap-${folder}-alone PRIVATE lap-${folder} ${its_EXPECTS})
    target_link_options(lap-${folder}-alone PRIVATE LINKER:--no-undefined LINKER:--strip-all)
  endif()
endfunction()

# gpulap_gather(TARGET folder...)
# Puts these folders, and all that they use, into a library that users link by itself.
function(gpulap_gather target)
  set(wanted ${ARGN})
  set(gathered)
  while(wanted)
    list(POP_FRONT wanted folder)
    if(NOT folder IN_LIST gathered)
      list(APPEND gathered ${folder})
      get_target_property(uses lap-${folder} GPULAP_USES)
      list(APPEND wanted ${uses})
      target_sources(${target} PRIVATE $<TARGET_OBJECTS:lap-${folder}>)
      add_dependencies(${target} lap-${folder})
    endif()
  endwhile()
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(${target} PRIVATE ${gpulap_system_libraries})
endfunction()
