gpulap_folder(timeline
  SOURCES calibration.c catalog.c coarse.c correlation.c frame.c gpu_clock.c holdings.c
    level.c name_parts.c namesakes.c period.c prices.c renames.c series.c
    shader_tag.c shared_begins.c sharing.c shift.c sort.c statistics.c totals.c warm_up.c words.c
    workload.c
  USES plan)
