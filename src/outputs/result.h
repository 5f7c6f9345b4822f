/* What a check of one command's outputs against another's has found. It owns no memory. */
#ifndef LAP_OUTPUTS_RESULT_H
#define LAP_OUTPUTS_RESULT_H

#include "outputs/format.h"

#include <stdbool.h>
#include <stddef.h>

/* Of two, the later prevails. */
typedef enum lap_output_verdict {
    LAP_OUTPUTS_NOT_ASKED, /* As for the command that the others are checked against. */
    LAP_OUTPUTS_SAME,
    LAP_OUTPUTS_UNCHECKED,
    LAP_OUTPUTS_DIFFERENT
} lap_output_verdict;

/* As JSON and baselines spell it. NULL for LAP_OUTPUTS_NOT_ASKED. */
static inline const char *lap_output_verdict_name(lap_output_verdict verdict) {
    static const char *const names[] = {NULL, "same", "unchecked", "different"};
    return names[verdict];
}

/* Why outputs are unchecked. */
typedef enum lap_unchecked_cause {
    LAP_CHECKED,
    LAP_CHECK_RUN_FAILED, /* The result's text is a clause that says how. */
    LAP_CHECK_GAP,        /* Likewise. */
    LAP_CHECK_DAMAGED,    /* The file of outputs could not be read. */
    LAP_CHECK_NOTHING,    /* The program read back and presented nothing. */
    LAP_CHECK_BLANK,
    LAP_CHECK_UNREACHED,  /* No output depends on the file or shader that the text names. */
    LAP_CHECK_UNREPEATED, /* The differences are those between two runs of the old side. */
    LAP_CHECK_FEWER,      /* The new side was ended before it had made all of the outputs. */
    LAP_CHECK_NOT_KEPT,   /* The digests of the output that the text names differ. */
    LAP_CHECK_CONTESTED   /* The output that the text names may hold integers. */
} lap_unchecked_cause;

/* Why values were compared exactly, though the tolerance might have been expected to apply. */
typedef enum lap_exactness {
    LAP_AS_TYPE_SAYS,
    LAP_EXACT_UNTYPED,
    LAP_EXACT_WHOLE_NUMBERS,
    LAP_EXACT_MOST_PIXELS
} lap_exactness;

/* Between one output of each side. */
typedef struct lap_output_difference {
    char name[LAP_OUTPUT_TEXT_BYTES];
    bool presented;
    uint64_t frame, number;      /* The number counts the device's outputs from 0. */
    uint64_t old_size, new_size; /* In bytes. If they differ, the rest is zeroed. */
    /* The rest is about the part that holds the largest difference. */
    char type[32];              /* Such as "f32" or "rgba8unorm". Empty if it is unknown. */
    uint32_t width, height;     /* Of a picture, or zeros. */
    uint64_t values, differing; /* Values or pixels; bytes if the type is unknown. */
    lap_exactness exactness;
    /* The largest difference. It is infinite if either value is not finite. A normalised channel
     * counts in steps, such as 0 to 255. */
    double largest, old_value, new_value;
    uint64_t offset; /* In bytes from the start of the buffer. */
    int64_t index;   /* In an array of one type that starts there; or -1. */
    uint32_t x, y;
    const char *channel; /* Such as "red", if the pixels have several; else NULL. Static. */
} lap_output_difference;

enum {
    LAP_LISTED_DIFFERENCES = 4
};

typedef struct lap_output_result {
    lap_output_verdict verdict;
    bool from_baseline; /* Which keeps only the verdict, and none of the program's data. */
    lap_unchecked_cause cause;
    char text[512];
    double tolerance;
    uint64_t frames; /* If gpulap ended the runs, the outputs are those of so many; else 0. */
    uint64_t old_count, new_count; /* Of the outputs. */
    uint64_t compared, differing;  /* Pairs of outputs, and those past the tolerance. */
    uint64_t rounded;              /* Pairs that differ within the tolerance. */
    /* Those that ran on both sides, but that no output depends on, and the last one's name. */
    uint64_t unread_shaders;
    char unread_name[LAP_OUTPUT_TEXT_BYTES];
    /* The first for each name. If the outputs are the same, the first that was rounded. */
    lap_output_difference differences[LAP_LISTED_DIFFERENCES];
    size_t difference_count;
} lap_output_result;

#endif
