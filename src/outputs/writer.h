/* Writes what one device of a checking run read back or presented, for check.h to compare. Several
 * writers may append to one file. Each is for one thread at a time. */
#ifndef LAP_OUTPUTS_WRITER_H
#define LAP_OUTPUTS_WRITER_H

#include "outputs/steps.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct lap_output_writer lap_output_writer;

typedef struct lap_output_sink {
    /* Appends both, with nothing of another writer's between them. May block. */
    bool (*append)(void *user, const void *head, size_t head_size, const void *body,
                   size_t body_size);
    void *user;
} lap_output_sink;

/* `stream` is any number that no other writer of the file has. The streams of two runs are paired
 * in the order of their opening. NULL when out of memory; the other functions accept that. */
lap_output_writer *lap_output_writer_create(lap_output_sink sink, uint64_t stream);
/* Every call has written its record already, so a writer need not be destroyed. */
void lap_output_writer_destroy(lap_output_writer *writer);

/* In the order in which the GPU does them, so those of a command buffer at its submit. */
void lap_take_steps(lap_output_writer *writer, const lap_gpu_step *steps, size_t count);

/* Says that the run is to use an edited shader, which has that place in a lap_edit_mask. Unless
 * some output depends on that shader, the outputs are unchecked. It may be said more than once. */
void lap_write_edit(lap_output_writer *writer, uint64_t index, const char *file_name);

typedef struct lap_output_bytes {
    const char *name; /* The buffer's label, or NULL. */
    /* A presented picture is read through a buffer of the front end's, after a step that copies it.
     */
    bool presented;
    /* How many frames the device had ended when the program asked for this output. When gpulap ends
     * the runs, only the frames that each run is sure to have finished are compared. */
    uint64_t frame;
    uint64_t resource, offset; /* Where the bytes are, in a buffer as the steps have left it. */
    const void *bytes;
    size_t size;
} lap_output_bytes;

/* Leaves out timestamps and the padding of rows. Bytes that were written before are not written
 * again, and past a limit only their digest is. */
void lap_write_readback(lap_output_writer *writer, const lap_output_bytes *readback);

/* Says that an output could not be captured, which makes the outputs unchecked. The reason is a
 * clause, such as "a surface does not allow its pictures to be copied". */
void lap_write_output_gap(lap_output_writer *writer, uint64_t frame, const char *reason);

#endif
