/* The events and members that say what a program ran, and what memory it held. */
#ifndef LAP_RECORDING_WORK_EVENTS_H
#define LAP_RECORDING_WORK_EVENTS_H

#include "base/output.h"
#include "timeline/frame.h"

void lap_put_entry(lap_output *out, uint64_t process, const lap_entry *entry);

/* Those that the frame's spans point to, and that are not yet in the set. */
void lap_put_new_entries(lap_output *out, uint64_t process, const lap_frame *frame,
                         lap_entry_set *written);

void lap_put_accounts(lap_output *out, uint64_t process, const lap_accounts *accounts);

/* These two add members to an event's open args. */
void lap_put_workload(lap_output *out, const lap_workload *work);
void lap_put_holdings(lap_output *out, const lap_holdings *holdings);

#endif
