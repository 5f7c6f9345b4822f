/* The command's end of a channel. A faulty program can write over any of the ring. */
#ifndef LAP_CHANNEL_RECEIVER_H
#define LAP_CHANNEL_RECEIVER_H

#include "channel/faults.h"
#include "channel/ring.h"
#include "recording/collector.h"

typedef struct lap_receiver {
    lap_ring *ring;
    uint64_t read;            /* The ring's own count is for the sender, and is not trusted. */
    const lap_faults *faults; /* NULL if they are not watched. */
    bool damaged;             /* The program wrote over the ring. Nothing more is read. */
    lap_decoder decoder;
} lap_receiver;

/* Returns false, with errno set, on failure. */
bool lap_receiver_open(lap_receiver *receiver, const char *path, lap_collector *collector);
/* Faults may come after the last message, so they stay open until lap_close_faults. */
void lap_receiver_close(lap_receiver *receiver);
void lap_close_faults(lap_receiver *receiver);

/* Collects the messages that are in the ring now, and no later ones, so that a fast sender cannot
 * keep the command from its other work. It tells the sender if there is no use in going on. */
void lap_receive(lap_receiver *receiver, lap_collected_device *device);

/* Brings the info's errors and loss up to date. `cut_short` says that the program ended abruptly,
 * and so perhaps on an error that was not counted. */
void lap_receive_faults(const lap_receiver *receiver, gpulap_info *info, bool cut_short);

/* If so, what is in the ring is all there will be. */
bool lap_sender_has_gone(const lap_receiver *receiver);

#endif
