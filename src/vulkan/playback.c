#include "vulkan/playback.h"

#include "vulkan/effects.h"
#include "vulkan/formats.h"
#include "vulkan/images.h"
#include "vulkan/outputs.h"

#include <stdlib.h>

/* Two resources that stand for others. No object has such an address. */
enum {
    EVERYTHING = 2, /* All work writes it, and work whose inputs are not known reads it. */
    SOMEWHERE = 4   /* Work whose targets are not known writes it, and all work reads it. */
};

typedef struct player {
    lap_vk_device *device;
    uint64_t ticket;
    bool held;    /* The submit is not done yet. */
    bool working; /* A dispatch or a draw is open. */
    /* Resources with these usages may have been written, and have yet to be told so. */
    VkBufferUsageFlags buffer_usages;
    VkImageUsageFlags image_usages;
} player;

/* A region's object, with the range cut to fit it. The tenant is NULL if it is not known. */
typedef struct target {
    lap_vk_tenant *tenant;
    const lap_vk_buffer *buffer;
    const lap_vk_image *image;
    uint64_t offset, bytes;
} target;

static target target_of(lap_vk_device *device, lap_vk_region region) {
    if (region.is_image) {
        lap_vk_image *image = lap_vk_find_object(device, LAP_VK_IMAGE, region.handle);
        return (target){.tenant = image ? &image->tenant : NULL, .image = image};
    }
    lap_vk_buffer *buffer = lap_vk_find_object(device, LAP_VK_BUFFER, region.handle);
    if (!buffer)
        return (target){0};
    uint64_t offset = LAP_MIN(region.offset, buffer->bytes);
    return (target){&buffer->tenant, buffer, NULL, offset,
                    LAP_MIN(region.bytes, buffer->bytes - offset)};
}

static lap_gpu_step step_on(lap_gpu_step_kind kind, target on) {
    return (lap_gpu_step){.kind = kind,
                          .resource = lap_vk_resource_of(on.tenant),
                          .offset = on.offset,
                          .size = on.bytes};
}

static void take_bare(const player *playing, lap_gpu_step_kind kind, uint64_t resource) {
    lap_vk_take_step(playing->device, (lap_gpu_step){.kind = kind, .resource = resource});
}

/* On many devices most memory is host-visible, and allocators keep all of that mapped. WebGPU and
 * ggml are known to read their working buffers only through a copy. */
static bool may_be_read(const lap_vk_device *device, target written, bool by_copy) {
    const VkBufferUsageFlags copies =
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    VkMemoryPropertyFlags flags = written.tenant->memory->flags;
    VkPhysicalDeviceType type = device->features.properties.deviceType;
    bool software = type == VK_PHYSICAL_DEVICE_TYPE_CPU;
    bool for_host = !(flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) ||
                    (flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT && !software);
    if (!(flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT))
        return false;
    if (written.image)
        return written.image->linear;
    if (device->instance->is_webgpu)
        return for_host || !(written.buffer->usage & ~copies);
    if (device->instance->is_ggml && type != VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU)
        return for_host || (by_copy && software);
    return true;
}

/* Moves the range to where a linear image's texels are. False if they are not one picture. */
static bool place_texels(lap_vk_device *device, const lap_vk_image *image, lap_vk_unread *unread) {
    lap_texture_shape shape = image->shape;
    if (shape.mips * shape.layers > 1 || shape.block.width != 1 ||
        (image->format >= VK_FORMAT_D16_UNORM && image->format <= VK_FORMAT_D32_SFLOAT_S8_UINT))
        return false;
    VkSubresourceLayout layout;
    device->next.GetImageSubresourceLayout(device->handle, image->handle,
                                           &(VkImageSubresource){VK_IMAGE_ASPECT_COLOR_BIT, 0, 0},
                                           &layout);
    unread->resource = lap_vk_texels_of(&image->tenant);
    unread->base += layout.offset;
    unread->end = layout.rowPitch * (shape.height - 1) + (uint64_t)shape.width * shape.block.bytes;
    lap_vk_format_name format = lap_vk_name_format(image->format);
    lap_vk_take_step(device,
                     (lap_gpu_step){.kind = LAP_STEP_COPY_PICTURE,
                                    .resource = unread->resource,
                                    .size = unread->end,
                                    .source = lap_vk_resource_of(&image->tenant),
                                    .rows = {format.text, shape.width, shape.height,
                                             shape.block.bytes, (uint32_t)layout.rowPitch}});
    return true;
}

static void add_unread(const player *playing, target written) {
    lap_vk_device *device = playing->device;
    const lap_vk_tenant *tenant = written.tenant;
    lap_vk_unread unread = {.memory = tenant->memory,
                            .name = tenant->name,
                            .resource = lap_vk_resource_of(tenant),
                            .base = tenant->offset,
                            .begin = written.offset,
                            .end = written.offset + written.bytes,
                            .ticket = playing->ticket};
    if (written.image && !place_texels(device, written.image, &unread))
        lap_vk_report_gap(device, "the GPU writes a linear image that is not one color picture");
    else if (lap_vk_add_unread(device, unread) && playing->held)
        lap_vk_report_gap(device, "a submit that waits for the host overwrites an earlier result");
}

/* After the step that writes it. */
static void see_write(const player *playing, target written, bool by_copy) {
    lap_vk_device *device = playing->device;
    const lap_vk_memory *memory = written.tenant->memory;
    written.tenant->computed = true;
    if (!memory && written.buffer && written.buffer->sparse)
        lap_vk_report_gap(device, "the GPU writes a sparse buffer");
    else if (memory && memory->shared)
        lap_vk_report_gap(device,
                          "the GPU writes memory that is shared with another API or process");
    else if (memory && may_be_read(device, written, by_copy))
        add_unread(playing, written);
}

static bool is_known(const player *playing, target written) {
    if (!written.tenant)
        lap_vk_report_gap(playing->device, "the GPU writes a resource that gpulap does not know");
    return written.tenant != NULL;
}

static void write_to(const player *playing, target written, const char *layout) {
    if (!is_known(playing, written))
        return;
    lap_gpu_step step = step_on(LAP_STEP_WRITE, written);
    step.layout = layout;
    lap_vk_take_step(playing->device, step);
    see_write(playing, written, false);
}

static void end_work(player *playing) {
    if (playing->working)
        take_bare(playing, LAP_STEP_WRITE, EVERYTHING);
    playing->working = false;
}

typedef struct listing {
    const player *playing;
    LAP_ARRAY(target) targets;
    bool incomplete;
} listing;

static void list(listing *all, target listed) {
    target *added = LAP_PUSH(&lap_vk_heap, all->targets);
    if (added)
        *added = listed;
    all->incomplete |= !added;
}

static bool list_buffer(void *object, void *user) {
    lap_vk_buffer *buffer = object;
    if (buffer->usage & ((listing *)user)->playing->buffer_usages)
        list(user, (target){&buffer->tenant, buffer, .bytes = buffer->bytes});
    return false;
}

static bool list_image(void *object, void *user) {
    lap_vk_image *image = object;
    if (image->usage & ((listing *)user)->playing->image_usages)
        list(user, (target){&image->tenant, .image = image});
    return false;
}

static int by_number(const void *first, const void *second) {
    uint64_t one = ((const target *)first)->tenant->number;
    uint64_t other = ((const target *)second)->tenant->number;
    return (one > other) - (one < other);
}

/* Tells of the writes whose targets were not known, in an order that every run shares. */
static void write_everywhere(player *playing) {
    if (!playing->buffer_usages && !playing->image_usages)
        return;
    listing all = {.playing = playing};
    lap_vk_visit_objects(playing->device, LAP_VK_BUFFER, list_buffer, &all);
    lap_vk_visit_objects(playing->device, LAP_VK_IMAGE, list_image, &all);
    if (all.incomplete)
        lap_vk_report_gap(playing->device, "gpulap ran out of memory");
    if (all.targets.items)
        qsort(all.targets.items, all.targets.count, sizeof *all.targets.items, by_number);
    for (size_t index = 0; all.targets.items && index < all.targets.count; index++) {
        take_bare(playing, LAP_STEP_WORK, 0);
        take_bare(playing, LAP_STEP_READ, SOMEWHERE);
        write_to(playing, all.targets.items[index], NULL);
    }
    free(all.targets.items);
    playing->buffer_usages = playing->image_usages = 0;
}

static void copy(player *playing, const lap_vk_effect *effect) {
    lap_vk_device *device = playing->device;
    target written = target_of(device, effect->region), source = target_of(device, effect->source);
    if (!is_known(playing, written))
        return;
    if (source.buffer && !source.tenant->computed && !lap_vk_is_aliased(source.tenant)) {
        if (written.buffer)
            lap_vk_take_step(device, step_on(LAP_STEP_UPLOAD, written));
        return;
    }
    lap_vk_format_name format = lap_vk_name_format(effect->format);
    bool picture = effect->kind == LAP_VK_COPIES_PICTURE;
    lap_gpu_step step = step_on(picture ? LAP_STEP_COPY_PICTURE : LAP_STEP_COPY, written);
    step.size = picture || source.buffer ? step.size : 0;
    step.source = source.tenant ? lap_vk_resource_of(source.tenant) : EVERYTHING;
    step.source_offset = source.offset;
    step.rows = effect->rows;
    step.rows.format = format.text;
    lap_vk_take_step(device, step);
    see_write(playing, written, true);
}

static void touch_attachments(const player *playing, bool writes) {
    const lap_vk_outputs *outputs = playing->device->outputs;
    for (size_t index = 0; index < outputs->attachments.count; index++) {
        target image =
            target_of(playing->device, lap_vk_region_of_image(outputs->attachments.items[index]));
        if (writes)
            write_to(playing, image, NULL);
        else if (image.tenant)
            lap_vk_take_step(playing->device, step_on(LAP_STEP_READ, image));
    }
}

static void play(player *playing, const lap_vk_effect *effect) {
    lap_vk_device *device = playing->device;
    lap_vk_outputs *outputs = device->outputs;
    target on = target_of(device, effect->region);
    if (effect->kind == LAP_VK_WORKS || effect->kind >= LAP_VK_BEGINS_PASS)
        end_work(playing);
    if (effect->kind >= LAP_VK_COPIES)
        write_everywhere(playing);
    switch (effect->kind) {
    case LAP_VK_WORKS:
        playing->working = true;
        take_bare(playing, LAP_STEP_WORK, 0);
        take_bare(playing, LAP_STEP_READ, SOMEWHERE);
        break;
    case LAP_VK_RUNS_SHADER:
        lap_vk_take_step(device, (lap_gpu_step){LAP_STEP_SHADER, effect->shader_id,
                                                .edits = effect->edits, .name = effect->text});
        break;
    case LAP_VK_READS:
        if (on.tenant)
            lap_vk_take_step(device, step_on(LAP_STEP_READ, on));
        break;
    case LAP_VK_READS_ANYTHING:
        take_bare(playing, LAP_STEP_READ, EVERYTHING);
        break;
    case LAP_VK_READS_ATTACHMENTS:
    case LAP_VK_WRITES_ATTACHMENTS:
        touch_attachments(playing, effect->kind == LAP_VK_WRITES_ATTACHMENTS);
        break;
    case LAP_VK_WRITES:
        write_to(playing, on, effect->text);
        break;
    case LAP_VK_WRITES_ANYWHERE:
        take_bare(playing, LAP_STEP_WRITE, SOMEWHERE);
        playing->buffer_usages |= effect->buffer_usages;
        playing->image_usages |= effect->image_usages;
        break;
    case LAP_VK_BEGINS_PASS:
        outputs->attachments.count = 0;
        break;
    case LAP_VK_ATTACHES:
        if (LAP_RESERVE(&lap_vk_heap, outputs->attachments, outputs->attachments.count + 1))
            outputs->attachments.items[outputs->attachments.count++] = effect->region.handle;
        else
            lap_vk_report_gap(device, "gpulap ran out of memory");
        break;
    case LAP_VK_COPIES:
    case LAP_VK_COPIES_PICTURE:
        copy(playing, effect);
        break;
    case LAP_VK_FILLS:
    case LAP_VK_WRITES_TIMESTAMPS:
        if (!on.tenant)
            break;
        on.tenant->computed |= effect->kind == LAP_VK_WRITES_TIMESTAMPS;
        lap_vk_take_step(
            device,
            step_on(effect->kind == LAP_VK_FILLS ? LAP_STEP_UPLOAD : LAP_STEP_TIMESTAMPS, on));
        break;
    case LAP_VK_GOES_UNSEEN:
        lap_vk_report_gap(device, effect->text);
        break;
    }
}

static void play_template(player *playing, const lap_vk_template *template) {
    if (!template || template->lacks_effects)
        lap_vk_report_gap(playing->device, "gpulap could not follow one of the command buffers");
    for (size_t index = 0; template && index < template->effects.count; index++)
        play(playing, &template->effects.items[index]);
}

void lap_vk_play_submit(lap_vk_queue *queue, const lap_vk_batch *batches, size_t count) {
    lap_vk_device *device = queue->device;
    lap_vk_tickets *tickets = &device->outputs->tickets;
    player playing = {.device = device, .ticket = lap_vk_issue_ticket(queue, tickets)};
    lap_vk_finish_tickets(device, tickets);
    playing.held = lap_vk_is_pending(tickets, playing.ticket);
    lap_lock(&device->objects.mutex);
    if (!playing.ticket)
        lap_vk_report_gap(device, "gpulap could not wait for a submit");
    else if (playing.held && count > 1)
        lap_vk_report_gap(device, "a submit of several batches waits for the host");
    for (const lap_vk_batch *batch = batches; batch < batches + count; batch++)
        for (uint32_t index = 0; index < batch->count; index++)
            play_template(&playing, batch->templates[index]);
    end_work(&playing);
    write_everywhere(&playing);
    lap_unlock(&device->objects.mutex);
}
