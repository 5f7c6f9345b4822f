/* Gathers the frames of every watched device into one recording. */
#ifndef LAP_RECORD_COLLECTOR_H
#define LAP_RECORD_COLLECTOR_H

#include "base/destination.h"
#include "channel/channel.h"
#include "cli/summary.h"
#include "frames/sampler.h"
#include "queue/sentry.h"

typedef struct lap_collector {
    const char *folder;
    lap_destination destination; /* Begun with the first part. */
    bool keeps_live_figures;
    uint32_t parts;  /* Begun so far. */
    int failure;     /* The errno of the first failure to record. */
    bool has_enough; /* The whole command is being ended on purpose, so its parts are whole. */
    bool damaged, too_many_parts;
    bool device_unheard;  /* One submitted passes, and ended before it sent a frame. */
    bool devices_missing; /* For whatever reason. Known at the end. */
    LAP_ARRAY(struct lap_source *) sources;
    struct lap_source *ended; /* Those with a part, which waits for the last word on sharing. */
    struct lap_source *latest;
    lap_names names;
    lap_sentry sentry;
} lap_collector;

/* *collector must be zeroed, but for the first three. */
void lap_collector_start(lap_collector *collector);

/* Writes out all that has been sent. */
void lap_collect_sent(lap_collector *collector);

/* Finds a program with a device whose window is recorded, and takes its parts for whole from now
 * on: the caller is to end it. *process is 0 if its id does not hold here. False if there is none.
 */
bool lap_take_finished_program(lap_collector *collector, lap_window window, pid_t *process);

/* Rolling figures of the device that sent last, until the next call here. False if there are none.
 */
bool lap_live_report(lap_collector *collector, lap_part_report *report);

/* Ends the recording with how the program ended, as waitpid gives it, and frees the rest. */
void lap_collector_finish(lap_collector *collector, int wait_status);

#endif
