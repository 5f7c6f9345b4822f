/* Reads the file of a checking run. A faulty program can have written anything there. */
#ifndef LAP_OUTPUTS_RUN_H
#define LAP_OUTPUTS_RUN_H

#include "base/index.h"
#include "outputs/format.h"

#include <stdio.h>

typedef struct lap_listed_output {
    uint64_t position;              /* Of its record in the file. */
    uint64_t frame, name_hash, key; /* The key is lap_key_of_bytes. */
    lap_edit_mask filled_edits;
    uint32_t stream; /* Counts the devices that have outputs, in the order of their opening. */
    uint32_t number; /* Among its stream's outputs. */
    bool presented, blank;
} lap_listed_output;

/* An entry point that ran. */
typedef struct lap_run_shader {
    uint64_t id;
    uint64_t first_frame;   /* It did not run before this frame. */
    uint64_t reached_frame; /* Of the first output that may depend on it, or UINT64_MAX. */
    lap_edit_mask edits;
    char name[LAP_OUTPUT_TEXT_BYTES];
} lap_run_shader;

typedef struct lap_output_run {
    FILE *file; /* Borrowed. */
    LAP_ARRAY(lap_listed_output) outputs;
    lap_index holders; /* By key, the output that has those bytes; from 1. */
    LAP_ARRAY(lap_run_shader) shaders;
    lap_index shader_numbers; /* By id; from 1. */
    lap_edit_mask edits;
    char edit_names[64][LAP_OUTPUT_TEXT_BYTES];
    uint64_t gap_frame; /* The earliest that has a gap, or UINT64_MAX. */
    char gap[LAP_OUTPUT_TEXT_BYTES];
    bool cut_short; /* Its last record is not whole. */
    bool damaged;   /* It holds something else than records, or there was no memory to list them. */
} lap_output_run;

/* Lists the outputs of a seekable file. NULL stands for an empty file. */
void lap_read_output_run(lap_output_run *run, FILE *file);
void lap_output_run_free(lap_output_run *run);

/* One more than the last frame that has an output; 0 if none has. */
uint64_t lap_frames_with_outputs(const lap_output_run *run);

typedef struct lap_loaded_output {
    lap_output_record record;
    lap_output_part *parts; /* Their sizes add up to the record's, and their types end in a NUL. */
    unsigned char *bytes;   /* NULL if they were not kept. */
} lap_loaded_output;

/* False if the file is damaged, or memory runs out. Free *loaded in either case. */
bool lap_load_output(const lap_output_run *run, const lap_listed_output *listed,
                     lap_loaded_output *loaded);
void lap_loaded_output_free(lap_loaded_output *loaded);

#endif
