# cmake -DNAME=symbol -DSOURCES=a;b -DOUTPUT=file.c -P embed.cmake
# Joins text files into a C array. A string literal may be too long for ISO C.
set(bytes "")
foreach(source IN LISTS SOURCES)
  file(READ "${source}" hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters "${hex}")
  string(APPEND bytes "${characters}\n")
endforeach()
file(WRITE "${OUTPUT}" "const char ${NAME}[] = {\n${bytes}0};\n")
