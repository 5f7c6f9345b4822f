/* Frames as bytes, on their way from a watched program or page to the collector. Both ends are of
 * one build (LAP_BUILD), so structs go as they are.
 *
 * A message is its length in 32 bits, a lap_message, the info's names unless they are omitted, and
 * then each span and counter with its name. A name is a byte of length, and the text. */
#ifndef LAP_RECORDING_FRAME_CODEC_H
#define LAP_RECORDING_FRAME_CODEC_H

#include "base/names.h"
#include "timeline/frame.h"

typedef enum lap_message_kind {
    LAP_MESSAGE_FRAME,
    LAP_MESSAGE_STATE,  /* The info alone. */
    LAP_MESSAGE_SETTLED /* The info, and that no frame is outstanding: the run may end here. */
} lap_message_kind;

typedef struct lap_message {
    lap_message_kind kind;
    bool omits_names; /* The device, driver, backend and first error are the previous message's. */
    gpulap_info info; /* What it says of sharing is not carried. */
    lap_frame frame;  /* Zeroed unless it is of that kind. Its graph runs are not carried. */
} lap_message;

/* Part of a buffer. At the buffer's end it goes on from the start, so it can lie in a ring. */
typedef struct lap_byte_range {
    unsigned char *buffer;
    size_t buffer_size;
    size_t at;     /* Where it begins, below buffer_size. */
    size_t length; /* At most buffer_size. */
} lap_byte_range;

static inline lap_byte_range lap_whole_buffer(void *buffer, size_t size) {
    return (lap_byte_range){buffer, size, 0, size};
}

/* Returns the message's length, or 0 if it does not fit. It writes only within the range, and
 * neither allocates nor makes a system call. */
size_t lap_encode_message(const lap_message *message, lap_byte_range to);

/* For one device's messages, in order. Zero it, and set `names`. */
typedef struct lap_decoder {
    lap_names *names;
    lap_message
        message; /* The latest. Its names are interned, and its items last until the next. */
    LAP_ARRAY(uint16_t) depths;
} lap_decoder;

/* Takes one message off the start of the range. False if there is no whole and sound one there, or
 * when out of memory; the decoder's message is then not to be used. A faulty program can write over
 * the bytes, even during the call. */
bool lap_decode_message(lap_decoder *decoder, lap_byte_range *from);

void lap_decoder_free(lap_decoder *decoder);

#endif
