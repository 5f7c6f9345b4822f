/* Frames as bytes, on their way from a watched program or page to the collector. Both ends are of
 * one build (LAP_BUILD), so structs go as they are.
 *
 * A message is its length in 32 bits, a lap_message, the info's names unless they are omitted, and
 * then each span, counter and account with its name. A name is a byte of length, and the text. A
 * span's workload follows it. Catalog entries come in messages of their own, before the first frame
 * that needs them; a workload whose setup never came has none. */
#ifndef LAP_RECORDING_FRAME_CODEC_H
#define LAP_RECORDING_FRAME_CODEC_H

#include "base/names.h"
#include "timeline/frame.h"

typedef enum lap_message_kind {
    LAP_MESSAGE_FRAME,
    LAP_MESSAGE_STATE,   /* The info alone. */
    LAP_MESSAGE_SETTLED, /* The info, and that no frame is outstanding: the run may end here. */
    LAP_MESSAGE_ENTRY    /* Of the catalog. It has no lap_message, and so no info. */
} lap_message_kind;

typedef struct lap_message {
    lap_message_kind kind;
    bool omits_names; /* The device, driver, backend and first error are the previous message's. */
    gpulap_info info; /* What it says of sharing is not carried. */
    lap_frame frame;  /* Zeroed unless it is of that kind. Its graph runs are not carried. */
    const lap_entry *supplied; /* From a decoder: the shader whose code an entry brought late. */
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

/* Likewise for an entry, whose parts must have gone before. A shader that goes without its code may
 * go again with it. */
size_t lap_encode_entry(const lap_entry *entry, bool with_code, lap_byte_range to);

/* What follows a span that has a workload, ahead of the amounts that are not zero. */
typedef struct lap_workload_head {
    uint32_t setup;            /* Its number, or 0. */
    uint16_t present, unknown; /* A bit for each quantity. */
} lap_workload_head;

/* An entry's message is this, the numbers of its parts, its name and type, and then its code. */
typedef struct lap_entry_head {
    lap_message_kind message;
    uint32_t kind, number, part_count;
    uint64_t id, replaces;
    uint32_t figures[LAP_ENTRY_FIGURES];
    uint32_t code_bytes; /* If it has SPIR-V too, that follows the code and a NUL. */
} lap_entry_head;

/* For one device's messages, in order. Zero it, and set the first two. */
typedef struct lap_decoder {
    lap_names *names;
    lap_catalog *catalog;
    /* The latest. Its names are interned, and its items last until the next. An entry's changes
     * only its kind and `supplied`. */
    lap_message message;
    lap_numbered_entries entries;
    LAP_ARRAY(uint16_t) depths;
} lap_decoder;

/* Takes one message off the start of the range. False if there is no whole and sound one there, or
 * when out of memory; the decoder's message is then not to be used. A faulty program can write over
 * the bytes, even during the call. */
bool lap_decode_message(lap_decoder *decoder, lap_byte_range *from);

void lap_decoder_free(lap_decoder *decoder);

#endif
