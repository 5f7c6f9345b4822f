/* Turns the messages of any number of devices into one recording, with a part for each. Its owner
 * brings the messages, and takes the text. One thread at a time. */
#ifndef LAP_RECORDING_COLLECTOR_H
#define LAP_RECORDING_COLLECTOR_H

#include "recording/events.h"
#include "recording/frame_codec.h"
#include "recording/pieces.h"

typedef struct lap_collected_device lap_collected_device;

/* What the owner does. Any of these may be NULL. */
typedef struct lap_collector_hooks {
    /* The device is about to become a part. Returns 0 or an errno. */
    int (*begin_part)(lap_collected_device *device);
    /* Adds what only the owner knows to the device's info, before that is used. */
    void (*amend_info)(lap_collected_device *device, gpulap_info *info);
    /* Gets each whole frame of a part, in order. */
    void (*add_frame)(lap_collected_device *device, const lap_frame *frame);
    /* Takes the recording's text. Returns 0 or an errno. Without it, none is made. */
    int (*write)(void *user, const char *bytes, size_t length);
    void *user;
} lap_collector_hooks;

typedef struct lap_collector {
    lap_collector_hooks hooks;
    lap_names names; /* For the devices' decoders too, as is the catalog. */
    lap_catalog catalog;
    lap_entry_set written;
    uint32_t part_count;
    int failure;         /* The errno of the first. No part is begun or added to after it. */
    bool too_many_parts; /* A device was left out, past LAP_MAX_PARTS. */
} lap_collector;

/* Its fields are for reading. It must stay where it is while it is open. */
struct lap_collected_device {
    lap_collector *collector;
    void *user;
    const char *program;
    gpulap_info info;    /* From the latest message. Zeroed until one comes. */
    bool is_part;        /* It has had a frame that is worth one. Its number is events.part. */
    bool settled;        /* Its latest message said that it had sent all that it had. */
    bool complete;       /* No frame has followed its part's end. */
    bool damaged;        /* Its frames came out of order. No more are taken. */
    uint64_t next_frame; /* One past the latest frame's number; 0 until one comes. */
    lap_pieces pieces;
    lap_events events;
};

/* *collector must be zeroed. Freeing it ends the life of every name and entry that it kept. */
void lap_collector_init(lap_collector *collector, lap_collector_hooks hooks);
void lap_collector_free(lap_collector *collector);

static inline lap_decoder lap_decoder_for(lap_collector *collector) {
    return (lap_decoder){.names = &collector->names, .catalog = &collector->catalog};
}

/* Keeps the errno, if it is the first that is not 0. */
void lap_note_collector_failure(lap_collector *collector, int failure);

/* *device must be zeroed. */
void lap_open_collected_device(lap_collected_device *device, lap_collector *collector,
                               lap_label program, void *user);

/* Takes the device's next message, whose spans and counters it may change. */
void lap_collect_message(lap_collected_device *device, const lap_message *message);

/* After its last message: takes its held pieces for frames, and frees its storage. Its part can
 * still be begun, ended and updated. */
void lap_close_collected_device(lap_collected_device *device);

/* Its info, as the owner amends it. */
const gpulap_info *lap_collected_info(lap_collected_device *device);

/* Makes it a part even without a frame, unless it has sent nothing. Returns whether it is one. */
bool lap_begin_part(lap_collected_device *device);

/* Writes that its part is complete, if it has one. */
void lap_end_part(lap_collected_device *device);

/* Writes what the owner has learnt of sharing, errors or a loss since the part's last event. */
void lap_update_part(lap_collected_device *device);

/* Call it before turning to another device, so that their events do not mix, and at the end. */
void lap_flush_part(lap_collected_device *device);

/* How the recorded program ended. Zeroed for a page, which has no such end. */
typedef struct lap_program_end {
    const char *how; /* "status" or "signal". */
    int number;
    bool devices_missing;
} lap_program_end;

/* Closes the list of events, if there is a part. */
void lap_end_recording(lap_collector *collector, lap_program_end end);

#endif
