pkg_check_modules(yajl REQUIRED IMPORTED_TARGET GLOBAL yajl)
gpulap_folder(reader
  SOURCES event_stream.c import.c plan_reader.c reader.c
  USES recording
  LINKS PkgConfig::yajl)
