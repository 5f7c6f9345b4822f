gpulap_folder(report
  SOURCES builder.c course.c frame_json.c glance_json.c graph_json.c history.c members.c
    memory_json.c packed_course.c panel_json.c pass_courses.c pass_json.c summary_json.c
    work_json.c
  USES inspector recording)
