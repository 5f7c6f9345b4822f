#include "cli/node/readbacks.h"

#include "base/memory.h"
#include "outputs/writer.h"

#include <errno.h>
#include <stdlib.h>

static struct readbacks {
    FILE *file;
    const lap_edit_set *edits;
    LAP_ARRAY(lap_output_writer *) writers;
    lap_gpu_step next;
    int failure;
} state;

void lap_begin_readbacks(FILE *file, const lap_edit_set *edits) {
    state = (struct readbacks){.file = file, .edits = edits};
}

int lap_end_readbacks(void) {
    for (size_t stream = 0; stream < state.writers.count; stream++)
        lap_output_writer_destroy(state.writers.items[stream]);
    free((void *)state.writers.items);
    int failure = state.failure ? state.failure : state.file && fflush(state.file) ? errno : 0;
    state = (struct readbacks){0};
    return failure;
}

static bool append(void *user, const void *head, size_t head_size, const void *body,
                   size_t body_size) {
    if (fwrite(head, 1, head_size, user) != head_size ||
        (body_size && fwrite(body, 1, body_size, user) != body_size))
        state.failure = errno;
    return !state.failure;
}

void lap_node_open_stream(uint32_t stream) {
    if (!state.file || stream != state.writers.count)
        return;
    lap_output_writer *writer =
        LAP_RESERVE(&(gpulap_allocator){0}, state.writers, (size_t)stream + 1)
            ? lap_output_writer_create((lap_output_sink){append, state.file}, stream + 1)
            : NULL;
    if (!writer) {
        state.failure = ENOMEM;
        return;
    }
    state.writers.items[state.writers.count++] = writer;
    for (size_t index = 0; state.edits && index < state.edits->edits.count; index++)
        lap_write_edit(writer, index, state.edits->folder->edited.items[index].listed.file);
}

static lap_output_writer *writer_of(uint32_t stream) {
    return stream < state.writers.count ? state.writers.items[stream] : NULL;
}

/* A call that WebGPU refused may have had any range. */
static uint64_t whole_bytes(double bytes) {
    return bytes > 0 && bytes < 0x1p53 ? (uint64_t)bytes : 0;
}

void lap_node_add_edit(uint32_t index) {
    state.next.edits |= lap_edit_bit(index);
}

void lap_node_add_rows(const char *format, uint32_t width, uint32_t height, uint32_t texel_bytes,
                       uint32_t row_bytes) {
    state.next.rows = (lap_picture_rows){format, width, height, texel_bytes, row_bytes};
}

void lap_node_write_step(uint32_t stream, int kind, double resource, double offset, double size,
                         uint32_t source, double source_offset, const char *layout) {
    lap_gpu_step step = {.kind = (lap_gpu_step_kind)kind,
                         .resource = (uint64_t)resource,
                         .offset = whole_bytes(offset),
                         .size = whole_bytes(size),
                         .source = source,
                         .source_offset = whole_bytes(source_offset),
                         .edits = state.next.edits,
                         .layout = layout,
                         .rows = state.next.rows};
    state.next = (lap_gpu_step){0};
    lap_take_steps(writer_of(stream), &step, 1);
}

void lap_node_write_readback(uint32_t stream, const char *name, bool presented, uint32_t frame,
                             uint32_t resource, double offset, const void *bytes, size_t size) {
    lap_write_readback(writer_of(stream), &(lap_output_bytes){.name = name,
                                                              .presented = presented,
                                                              .frame = frame,
                                                              .resource = resource,
                                                              .offset = whole_bytes(offset),
                                                              .bytes = bytes,
                                                              .size = size});
}

void lap_node_write_gap(uint32_t stream, uint32_t frame, const char *reason) {
    lap_write_output_gap(writer_of(stream), frame, reason);
}
