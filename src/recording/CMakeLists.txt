gpulap_folder(recording
  SOURCES events.c lanes.c pieces.c plan_events.c writer.c
  USES timeline)
