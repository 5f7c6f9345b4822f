/* Reads what recording/work_events.h writes. */
#ifndef LAP_READER_WORK_READER_H
#define LAP_READER_WORK_READER_H

#include "reader/members.h"

/* Starts empty when zeroed, but for the catalog. */
typedef struct lap_entry_reader {
    lap_catalog *catalog;
    lap_numbered_entries entries; /* By their numbers in the recording. */
} lap_entry_reader;

void lap_read_entry(lap_entry_reader *reader, const lap_members *in);
void lap_entry_reader_free(lap_entry_reader *reader);

/* From a span that has a `setup`. */
lap_workload lap_read_workload(const lap_entry_reader *reader, const lap_members *in);

/* Adds it to the frame's. */
void lap_read_account(lap_accounts *accounts, lap_names *names, const lap_members *in);

/* From a frame's own event. */
lap_holdings lap_read_holdings(const lap_members *in);

#endif
