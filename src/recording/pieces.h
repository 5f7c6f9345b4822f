/* Holds a program's first submits, which come as pieces (lap_piece), until it is known whether they
 * are one frame or many. */
#ifndef LAP_RECORDING_PIECES_H
#define LAP_RECORDING_PIECES_H

#include "base/names.h"
#include "timeline/frame.h"

enum {
    /* Of one frame in a channel. Its totals stand, and further spans are counted as skipped. */
    LAP_MAX_SENT_SPANS = 40000
};

typedef void (*lap_whole_frame_handler)(void *user, const lap_frame *frame);

/* Starts empty when zeroed, but for the first three. */
typedef struct lap_pieces {
    lap_whole_frame_handler handle;
    void *user;
    lap_names *names;
    LAP_ARRAY(lap_frame) held;
    uint64_t joined; /* Pieces joined to the last. Later frames' numbers are lowered by as many. */
} lap_pieces;

/* Takes every frame, piece or not, and hands on those that are whole and wanted. False when out of
 * memory. */
bool lap_take_piece(lap_pieces *pieces, const lap_frame *frame);

/* Hands on each held piece as a frame of its own, and frees them. */
void lap_release_pieces(lap_pieces *pieces);

#endif
