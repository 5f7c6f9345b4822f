gpulap_folder(compare
  SOURCES baseline_reader.c baseline_scan.c baseline_writer.c columns.c comparison.c counts.c
    digest.c edits.c evidence.c gate.c lengths.c pairs.c parts.c references.c tally.c tracks.c trim.c
    verdict.c
  USES report reader)
