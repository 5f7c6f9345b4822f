gpulap_folder(inspector
  SOURCES bottlenecks.c distortion.c doubts.c drift.c findings.c graph_findings.c graph_summary.c
    graph_times.c graphs.c hitches.c inspector.c remarks.c shown_names.c stamp_cost.c summary.c tallies.c
  USES timeline)
