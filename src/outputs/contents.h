/* Follows the GPU's steps, to know what each range of a buffer holds and which shaders it may
 * depend on. Not thread-safe. */
#ifndef LAP_OUTPUTS_CONTENTS_H
#define LAP_OUTPUTS_CONTENTS_H

#include "base/index.h"
#include "outputs/shader_sets.h"

typedef enum lap_content_kind {
    LAP_HOST_BYTES, /* The GPU has not written them. */
    LAP_UNTYPED_BYTES,
    LAP_TYPED_VALUES,
    LAP_PICTURE,
    LAP_NO_OUTPUT /* Timestamps, or the padding after a picture's last row. */
} lap_content_kind;

typedef struct lap_content {
    uint64_t begin, end;
    lap_content_kind kind;
    /* A shader wrote integers here earlier. Nothing shows how much of its binding a shader writes,
     * so some of those integers may be left. Or else a shader may have stored integers as floats.
     */
    bool contested;
    lap_shader_set shaders;
    uint64_t origin;       /* Where `begin` is in the layout or the picture. */
    const char *layout;    /* Interned, as is the picture's format. */
    lap_picture_rows rows; /* Of a picture. */
} lap_content;

typedef struct lap_resource_contents {
    uint64_t resource;
    lap_shader_set shaders;        /* Of writes without a range, such as a texture's. */
    LAP_ARRAY(lap_content) ranges; /* In order. They have no gaps, and cover every offset. */
} lap_resource_contents;

/* Starts empty when zeroed. */
typedef struct lap_contents {
    LAP_ARRAY(lap_resource_contents) resources;
    LAP_ARRAY(char *) texts;
    lap_index resource_numbers, text_numbers;
    size_t forgotten; /* Resources that still take room. */
    lap_shader_sets sets;
    lap_shader_set work_shaders;   /* Those that the current work may depend on. */
    LAP_ARRAY(lap_content) copied; /* Scratch. */
    bool failed;                   /* It ran out of memory, and what it says may be wrong. */
} lap_contents;

void lap_follow_step(lap_contents *contents, const lap_gpu_step *step);

/* Lasts until the next step. NULL when out of memory. */
const lap_resource_contents *lap_contents_of(lap_contents *contents, uint64_t resource);

/* The part of the content that lies within the range. It is empty if its end is not past its
 * beginning. */
lap_content lap_clip_content(lap_content content, uint64_t begin, uint64_t end);

void lap_contents_free(lap_contents *contents);

#endif
