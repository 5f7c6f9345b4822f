include("${PROJECT_SOURCE_DIR}/cmake/yajl.cmake")
gpulap_folder(reader
  SOURCES event_stream.c frame_reader.c import.c members.c part_reader.c plan_reader.c reader.c
    unknown_spans.c work_reader.c
  USES recording
  LINKS gpulap::yajl)
