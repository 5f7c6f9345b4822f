gpulap_folder(inspector
  SOURCES accessors.c bottlenecks.c counters.c distortion.c drift.c findings.c gaps.c
    graph_findings.c graph_summary.c graph_times.c graphs.c hitches.c inspector.c method.c remarks.c
    shown_names.c spoilers.c stamp_cost.c summary.c tallies.c
  USES timeline)
