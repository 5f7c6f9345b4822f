#include "vulkan/outputs.h"

#include "channel/output_file.h"

#include <stdlib.h>

bool lap_vk_start_outputs(lap_vk_device *device) {
    if (!lap_session_checks_outputs())
        return true;
    lap_vk_outputs *outputs = calloc(1, sizeof *outputs);
    if (!outputs)
        return false;
    lap_mutex_init(&outputs->mutex);
    outputs->writer = lap_session_open_outputs();
    device->outputs = outputs;
    return true;
}

void lap_vk_stop_outputs(lap_vk_device *device) {
    lap_vk_outputs *outputs = device->outputs;
    if (!outputs)
        return;
    device->outputs = NULL;
    lap_vk_free_tickets(device, &outputs->tickets);
    lap_vk_free_host_buffer(device, &outputs->picture);
    lap_output_writer_destroy(outputs->writer);
    lap_mutex_free(&outputs->mutex);
    free(outputs->unread.items);
    free(outputs->attachments.items);
    free(outputs);
}

void lap_vk_report_gap(lap_vk_device *device, const char *reason) {
    lap_write_output_gap(device->outputs->writer,
                         lap_framing_frames_ended(&device->watcher.framing), reason);
}

static void push_unread(lap_vk_device *device, lap_vk_unread added) {
    lap_vk_unread *kept = LAP_PUSH(&lap_vk_heap, device->outputs->unread);
    if (kept)
        *kept = added;
    else
        lap_vk_report_gap(device, "gpulap ran out of memory");
}

/* Those that are empty go, and the rest keep their order. */
static void drop_empty(lap_vk_outputs *outputs) {
    size_t kept = 0;
    for (size_t index = 0; index < outputs->unread.count; index++)
        if (outputs->unread.items[index].begin < outputs->unread.items[index].end)
            outputs->unread.items[kept++] = outputs->unread.items[index];
    outputs->unread.count = kept;
}

bool lap_vk_add_unread(lap_vk_device *device, lap_vk_unread added) {
    lap_vk_outputs *outputs = device->outputs;
    lap_vk_unread *first = NULL;
    bool of_another = false, joined_several = false;
    for (size_t index = 0; index < outputs->unread.count; index++) {
        lap_vk_unread *each = &outputs->unread.items[index];
        if (each->resource != added.resource || each->begin >= added.end ||
            each->end <= added.begin)
            continue;
        of_another |= each->ticket != added.ticket;
        joined_several |= first != NULL;
        added.begin = LAP_MIN(added.begin, each->begin);
        added.end = LAP_MAX(added.end, each->end);
        each->end = each->begin;
        first = first ? first : each;
    }
    if (first)
        *first = added;
    else
        push_unread(device, added);
    if (joined_several)
        drop_empty(outputs);
    return of_another;
}

void lap_vk_forget_memory(lap_vk_device *device, const lap_vk_memory *gone) {
    lap_vk_outputs *outputs = device->outputs;
    for (size_t index = 0; index < outputs->unread.count; index++)
        if (outputs->unread.items[index].memory == gone)
            outputs->unread.items[index].end = 0;
    drop_empty(outputs);
}

/* A program may still map what a destroyed buffer left in its memory, though WebGPU cannot. */
void lap_vk_forget_resource(lap_vk_device *device, const lap_vk_tenant *gone) {
    lap_vk_outputs *outputs = device->outputs;
    const uint64_t resources[] = {lap_vk_resource_of(gone), lap_vk_texels_of(gone)};
    for (const uint64_t *resource = resources; resource < resources + 2; resource++) {
        for (size_t index = 0; index < outputs->unread.count; index++) {
            lap_vk_unread *each = &outputs->unread.items[index];
            if (each->resource != *resource)
                continue;
            each->resource = LAP_VK_UNKNOWN_RESOURCE;
            each->end = device->instance->is_webgpu ? 0 : each->end;
        }
        lap_vk_take_step(device, (lap_gpu_step){.kind = LAP_STEP_FORGET, .resource = *resource});
    }
    drop_empty(outputs);
}

/* The range is of the memory, and is mapped. The call takes only whole atoms. */
static void invalidate(const lap_vk_device *device, const lap_vk_memory *memory, uint64_t begin,
                       uint64_t end) {
    uint64_t atom = LAP_MAX(device->features.properties.limits.nonCoherentAtomSize, 1);
    begin = LAP_MAX(begin / atom, (memory->mapped_begin + atom - 1) / atom) * atom;
    end = (end + atom - 1) / atom * atom;
    VkMappedMemoryRange range = {VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, memory->handle, begin,
                                 end < memory->mapped_end ? end - begin : VK_WHOLE_SIZE};
    if (begin < LAP_MIN(end, memory->mapped_end))
        device->next.InvalidateMappedMemoryRanges(device->handle, 1, &range);
}

/* Takes the part that is mapped. Any parts before and after that stay unread. */
static void take(lap_vk_device *device, size_t index) {
    lap_vk_unread *unread = &device->outputs->unread.items[index], whole = *unread;
    const lap_vk_memory *memory = whole.memory;
    uint64_t begin = LAP_MAX(whole.base + whole.begin, memory->mapped_begin);
    uint64_t end = LAP_MIN(whole.base + whole.end, memory->mapped_end);
    if (!memory->mapped || begin >= end)
        return;
    if (!(memory->flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        invalidate(device, memory, begin, end);
    lap_write_readback(
        device->outputs->writer,
        &(lap_output_bytes){.name = whole.name,
                            .frame = lap_framing_frames_ended(&device->watcher.framing),
                            .resource = whole.resource,
                            .offset = begin - whole.base,
                            .bytes = memory->mapped + (begin - memory->mapped_begin),
                            .size = end - begin});
    unread->end = begin - whole.base;
    whole.begin = end - whole.base;
    if (whole.begin < whole.end)
        push_unread(device, whole);
}

void lap_vk_take_outputs_in(lap_vk_device *device, const lap_vk_memory *only) {
    lap_vk_outputs *outputs = device->outputs;
    if (!outputs || !lap_vk_is_watched(device))
        return;
    lap_lock(&outputs->mutex);
    lap_vk_finish_tickets(device, &outputs->tickets);
    lap_lock(&device->objects.mutex);
    for (size_t index = 0; index < outputs->unread.count; index++)
        if ((!only || outputs->unread.items[index].memory == only) &&
            !lap_vk_is_pending(&outputs->tickets, outputs->unread.items[index].ticket))
            take(device, index);
    drop_empty(outputs);
    lap_unlock(&device->objects.mutex);
    lap_unlock(&outputs->mutex);
}

void lap_vk_take_outputs(lap_vk_device *device) {
    lap_vk_take_outputs_in(device, NULL);
}
