/* A watched program on the fake device, and a collector whose recording is read back. */
#ifndef COLLECTING_H
#define COLLECTING_H

#include "harness.h"

#include "reader/reader.h"
#include "recording/collector.h"
#include "watch/watcher.h"

extern lap_watcher watcher;
extern lap_collector collector;

/* Makes the profiler, with this for its sink. */
void watch(lap_sink sink, gpulap_options options, lap_window window, lap_boundary rule);
/* A submit of so many passes named "work", each of 1 ms, with one dispatch each. */
void submit_passes(uint32_t passes);
/* Waits for the queue, which may end a frame, and delivers what is ready. */
void wait_for_queue(void);
/* Closes the profiler, which settles its sink for the last time. */
void stop_watching(void);

/* It writes to memory, unless the hooks say otherwise. */
void start_collector(lap_collector_hooks hooks);
/* Each lasts until the collector is finished. */
lap_collected_device *add_device(const char *program);
/* Gives the device what a profiler delivers, as messages. */
lap_sink sink_of(lap_collected_device *device);

typedef struct read_frame {
    size_t part;
    gpulap_frame view;
    lap_boundary ended_by;
    size_t passes;
    double dispatches;
    lap_workload work; /* The last span's that has one. */
    lap_holdings holdings;
} read_frame;

/* What the reader made of the recording. It lasts until the next collector is started. */
typedef struct read_back {
    lap_recording *recording; /* NULL if nothing was written. */
    LAP_ARRAY(read_frame) frames;
    lap_accounts accounts; /* The latest of each. */
    size_t entry_events;
} read_back;

/* Closes the devices, ends the recording, and reads it. The test fails if it cannot be read. */
const read_back *finish_collector(lap_program_end end);

#endif
