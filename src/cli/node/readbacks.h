/* Writes a checking run's steps and outputs, as web/gpulap/cli/writings.ts hands them over. One
 * file at a time. */
#ifndef LAP_CLI_NODE_READBACKS_H
#define LAP_CLI_NODE_READBACKS_H

#include "cli/shaders/edit_set.h"

#include <stdio.h>

/* The file stays the caller's. The edits may be NULL. */
void lap_begin_readbacks(FILE *file, const lap_edit_set *edits);
/* Returns 0, or the errno of the first failure. */
int lap_end_readbacks(void);

/* Node.js calls the rest from within lap_host_take_outputs. Streams are numbered from 0, in the
 * order of their opening, and one may be opened again. */
void lap_node_open_stream(uint32_t stream);
/* These two add to the next step. */
void lap_node_add_edit(uint32_t index);
void lap_node_add_rows(const char *format, uint32_t width, uint32_t height, uint32_t texel_bytes,
                       uint32_t row_bytes);
void lap_node_write_step(uint32_t stream, int kind, double resource, double offset, double size,
                         uint32_t source, double source_offset, const char *layout);
void lap_node_write_readback(uint32_t stream, const char *name, bool presented, uint32_t frame,
                             uint32_t resource, double offset, const void *bytes, size_t size);
void lap_node_write_gap(uint32_t stream, uint32_t frame, const char *reason);

#endif
