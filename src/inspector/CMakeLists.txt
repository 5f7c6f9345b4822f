gpulap_folder(inspector
  SOURCES accessors.c amounts.c bottlenecks.c counters.c distortion.c drift.c findings.c gaps.c
    graph_findings.c graph_summary.c graph_times.c graphs.c hitches.c inspector.c kernels.c
    memory_findings.c memory_use.c method.c rates.c remarks.c row_labels.c row_storage.c rows.c
    shown_names.c spoilers.c stamp_cost.c summary.c tallies.c
    start_up.c work.c work_findings.c
  USES timeline)
