/* The file in which a checking run hands its outputs to the command. Both are of one build and on
 * one machine, so the file holds these structs as they are in memory.
 *
 * It is a series of records. That of an output is followed by its parts, and then by its bytes if
 * it has them. */
#ifndef LAP_OUTPUTS_FORMAT_H
#define LAP_OUTPUTS_FORMAT_H

#include "base/hash.h"
#include "outputs/layout.h"
#include "outputs/steps.h"

enum {
    LAP_OUTPUT_MARK = 0x3174754F, /* "Out1" */
    LAP_OUTPUT_TEXT_BYTES = 200,
    /* These are for each device. Past the first, only digests are kept. Past the second, nothing.
     */
    LAP_MAX_KEPT_MEBIBYTES = 512,
    LAP_MAX_OUTPUTS = 200000
};

typedef enum lap_output_record_kind {
    LAP_STREAM_RECORD = 1, /* A device was opened. */
    LAP_EDIT_RECORD,       /* Its text names the file whose bit is in `edits`. */
    LAP_GAP_RECORD,        /* Its text is the reason. */
    LAP_BYTES_RECORD,      /* An output. Its text is the name. */
    /* A shader first ran, in this frame or a later one. Its id is the digest's first word, and its
     * text is the entry point. */
    LAP_SHADER_RECORD,
    LAP_REACH_RECORD /* An output of this frame is the first that may depend on such a shader. */
} lap_output_record_kind;

enum {
    LAP_OUTPUT_HAS_BYTES = 1, /* Otherwise an earlier one with the same digest may have them. */
    LAP_OUTPUT_PRESENTED = 2
};

typedef struct lap_output_record {
    uint32_t mark, kind, flags, part_count;
    uint64_t stream, frame;
    lap_edit_mask edits;        /* Of an edit or a shader. */
    lap_edit_mask filled_edits; /* Those that its parts may depend on, but for blank parts. */
    uint64_t filled_parts;
    uint64_t size, digest[2];
    char text[LAP_OUTPUT_TEXT_BYTES];
} lap_output_record;

/* The bytes of an output's parts follow one another, with no padding. */
typedef struct lap_output_part {
    uint64_t size;
    uint64_t offset;                     /* In the program's buffer. */
    uint64_t origin;                     /* Of its first byte, in the layout or the picture. */
    uint32_t width, height, texel_bytes; /* Zeros, unless it is a picture. */
    uint32_t contested;                  /* As lap_content's. */
    char type[LAP_LAYOUT_BYTES];         /* A layout, a picture's format, or empty. */
} lap_output_part;

/* Two outputs with one key have the same bytes. */
static inline uint64_t lap_key_of_bytes(const lap_output_record *record) {
    return lap_hash_word(lap_hash_word(record->digest[0], record->size), record->digest[1]);
}

#endif
