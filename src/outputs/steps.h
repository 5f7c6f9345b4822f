/* What a front end tells of the GPU's work in a checking run. From these steps the writer knows the
 * type of each value that a program reads back, and which shaders it may depend on. */
#ifndef LAP_OUTPUTS_STEPS_H
#define LAP_OUTPUTS_STEPS_H

#include <stdint.h>

/* Bit n is the nth edited shader. Those after the 64th share the last bit. */
typedef uint64_t lap_edit_mask;

static inline lap_edit_mask lap_edit_bit(uint64_t index) {
    return UINT64_C(1) << (index < 63 ? index : 63);
}

/* How the rows of a picture lie in a buffer. Each layer is a picture of its own. */
typedef struct lap_picture_rows {
    const char *format; /* WebGPU's name, such as "bgra8unorm". Any other is compared exactly. */
    uint32_t width, height; /* In texels, or in the blocks of a compressed format. */
    uint32_t texel_bytes;
    uint32_t row_bytes; /* From the start of one row to the start of the next. */
} lap_picture_rows;

typedef enum lap_gpu_step_kind {
    /* A dispatch, or a whole render pass, begins. Its shaders and its reads follow, and then its
     * writes. */
    LAP_STEP_WORK,
    LAP_STEP_READ, /* The work may read the range or, if the size is 0, any of the resource. */
    /* The work may write the range, whose first byte is that of the `layout`. The layout is NULL if
     * the type is unknown. A texture has neither range nor layout. */
    LAP_STEP_WRITE,
    LAP_STEP_COPY,         /* From `source`. If either is a texture, the size is 0. */
    LAP_STEP_COPY_PICTURE, /* From the texture `source` to `rows` at the buffer's offset. */
    LAP_STEP_UPLOAD,       /* The host writes or clears the range. */
    LAP_STEP_TIMESTAMPS,   /* Timestamps are resolved into the range, which is then no output. */
    LAP_STEP_FORGET,       /* The resource is gone, and its number may be used again. */
    /* The work runs the entry point with that `name`. In place of a resource it has a hash of its
     * code, which is the same in every run. Its `edits` hold the file that it came from, if any. */
    LAP_STEP_SHADER
} lap_gpu_step_kind;

/* A resource is a buffer or a texture, by any number but 0 that the front end gives it. Ranges are
 * in bytes. Texts need only last until the step has been taken. */
typedef struct lap_gpu_step {
    lap_gpu_step_kind kind;
    uint64_t resource, offset, size;
    uint64_t source, source_offset;
    lap_edit_mask edits;
    union {
        const char *layout; /* See layout.h. */
        const char *name;
    };
    lap_picture_rows rows;
} lap_gpu_step;

#endif
