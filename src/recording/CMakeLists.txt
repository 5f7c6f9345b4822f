gpulap_folder(recording
  SOURCES collector.c events.c frame_decoder.c frame_encoder.c lanes.c pieces.c plan_events.c
    soundness.c work_events.c writer.c
  USES timeline)
