gpulap_folder(plan
  SOURCES fields.c plan.c shape.c)
