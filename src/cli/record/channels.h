/* Finds the channels in the command's folder, and has their frames collected into its recording. */
#ifndef LAP_RECORD_CHANNELS_H
#define LAP_RECORD_CHANNELS_H

#include "base/destination.h"
#include "cli/summary.h"
#include "frames/sampler.h"
#include "queue/sentry.h"
#include "recording/collector.h"

typedef struct lap_channels {
    const char *folder;
    lap_destination destination; /* Begun with the first part. */
    bool keeps_live_figures;
    lap_collector collector;
    bool has_enough; /* The whole command is being ended on purpose, so its parts are complete. */
    bool unwanted;   /* No recording is to be kept. */
    bool damaged;    /* A program wrote over its ring. */
    bool device_unheard;  /* One submitted passes, and ended before it sent a frame. */
    bool devices_missing; /* For whatever reason. Known at the end. */
    LAP_ARRAY(struct lap_heard_device *) open;
    struct lap_heard_device *closed; /* Their parts wait for the last verdict on sharing. */
    struct lap_heard_device *latest; /* To send a frame, if live figures are kept. */
    lap_sentry sentry;
} lap_channels;

/* *channels must be zeroed, but for the first three. */
void lap_channels_start(lap_channels *channels);

/* Writes out all that has been sent. */
void lap_collect_sent(lap_channels *channels);

/* Finds a program with a device whose window is recorded. The caller is to end it, so its parts
 * count as complete from now on. *process is 0 if its id is of another pid namespace. False if
 * there is no such program. */
bool lap_take_finished_program(lap_channels *channels, lap_window window, pid_t *process);

/* Rolling figures of the device that sent last, until the next call here. False if there are none.
 */
bool lap_live_report(lap_channels *channels, lap_part_report *report);

/* Ends the recording with how the program ended, as waitpid gives it, and frees the rest. */
void lap_channels_finish(lap_channels *channels, int wait_status);

#endif
