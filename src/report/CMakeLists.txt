target_sources(gpulap-core PRIVATE course.c frame_json.c graph_json.c history.c json.c
  panel_json.c summary_json.c)
