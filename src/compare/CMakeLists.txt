gpulap_folder(compare
  SOURCES baseline_reader.c baseline_scan.c baseline_writer.c columns.c comparison.c counts.c
    digest.c evidence.c gate.c invocations.c lengths.c lineage.c order.c pairs.c parts.c ranking.c references.c
    row_samples.c scope_names.c shaders.c spread.c tally.c tracks.c traits.c trim.c verdict.c
  USES report reader outputs)
