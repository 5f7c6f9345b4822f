#include "capture/tally.h"

#include "capture/books.h"
#include "capture/resources.h"

#include <stdlib.h>
#include <string.h>

/* Whatever can be bound has a slot, and a bit in a mask of slots. */
enum {
    GROUP_SLOTS = 16,
    VERTEX_SLOTS = 32,
    INDEX_SLOT = GROUP_SLOTS + VERTEX_SLOTS,
    SLOTS
};

#define BOUND_BYTES (LAP_BIT(LAP_BUFFER_BYTES) | LAP_BIT(LAP_TEXTURE_BYTES))

static const gpulap_allocator heap;

/* The bindings are copies, since the program may release a group as soon as it has set it. */
typedef struct slot {
    uint64_t key, owner; /* Of a group with no dynamic offsets, or else 0; and of any group. */
    LAP_ARRAY(lap_bound) bounds;
} slot;

/* Of a whole pass, or of a stretch of one. */
typedef struct sum {
    lap_workload work;
    lap_bound_set seen;
    uint64_t uncounted_slots;
    bool lists_pipeline; /* Its setup has the one that is set. */
    lap_open_setup setup;
} sum;

struct lap_tally {
    lap_spare spare;
    bool of_bundle, in_stretch;
    uint32_t unknown; /* Quantities of which some state was not followed. */
    lap_pipeline pipeline;
    lap_entry kernel; /* Holds just its workgroup size. */
    uint64_t set_slots;
    uint64_t used_slots; /* By the pipeline. */
    slot slots[SLOTS];
    LAP_ARRAY(lap_part) parts; /* Of a bundle. */
    sum whole, stretch;
};

_Atomic uint32_t lap_open_tallies;
static lap_spare *spares;

static void start_sum(sum *to, const lap_tally *tally) {
    to->work = (lap_workload){0};
    lap_empty_bound_set(&to->seen);
    to->uncounted_slots = tally->set_slots;
    to->lists_pipeline = to->setup.incomplete = false;
    to->setup.count = 0;
}

static const lap_workload *read_sum(sum *from, const lap_tally *tally) {
    from->work.unknown |= tally->unknown;
    from->work.setup = lap_close_setup(lap_shared_catalog(), &from->setup);
    return &from->work;
}

static lap_tally *take_tally(bool of_bundle) {
    lap_tally *tally = lap_take_spare(&spares);
    if (!tally && !(tally = calloc(1, sizeof *tally)))
        return NULL;
    tally->of_bundle = of_bundle;
    tally->in_stretch = false;
    tally->unknown = 0;
    tally->set_slots = 0;
    lap_tally_pipeline(tally, NULL);
    start_sum(&tally->whole, tally);
    lap_open_tallies++;
    return tally;
}

void lap_drop_tally(lap_tally *tally) {
    if (!tally)
        return;
    while (tally->parts.count > 0)
        lap_let_go(tally->parts.items[--tally->parts.count].held);
    lap_open_tallies--;
    lap_keep_spare(&spares, &tally->spare);
}

static const lap_entry *attachment_of(lap_image *view, const char *type) {
    const lap_entry *known = view ? view->attachment : NULL;
    if (known)
        return known;
    lap_entry entry = {.kind = LAP_ENTRY_ATTACHMENT, .type = type};
    if (!view)
        return lap_catalog_add(lap_shared_catalog(), &entry);
    entry.name = lap_name_of_format(view->format, LAP_HAS_NORM16_FORMATS);
    entry.size[0] = lap_size_at_mip(view->shape.width, view->shape.first_mip);
    entry.size[1] = lap_size_at_mip(view->shape.height, view->shape.first_mip);
    entry.size[2] = view->shape.volume ? 1 : view->shape.layers;
    entry.samples = view->shape.samples;
    known = lap_catalog_add(lap_shared_catalog(), &entry);
    view->attachment = known;
    return known;
}

static void attach(sum *to, WGPUTextureView handle, const char *type) {
    if (!handle)
        return;
    lap_image *view = lap_find_resource(handle);
    lap_add_to_setup(&to->setup, attachment_of(view, type));
    /* All of a pass's attachments have one size. */
    if (!view || lap_is_known(&to->work, LAP_PIXELS))
        return;
    const lap_texture_shape *shape = &view->shape;
    to->work.unknown = 0;
    lap_add_amount(&to->work, LAP_PIXELS,
                   (uint64_t)lap_size_at_mip(shape->width, shape->first_mip) *
                       lap_size_at_mip(shape->height, shape->first_mip),
                   shape->volume ? 1 : shape->layers);
}

lap_tally *lap_tally_pass(const WGPURenderPassDescriptor *descriptor) {
    lap_tally *tally = take_tally(false);
    if (!tally || !descriptor)
        return tally;
    tally->whole.work.unknown = LAP_BIT(LAP_PIXELS);
    for (size_t index = 0; index < descriptor->colorAttachmentCount; index++)
        attach(&tally->whole, descriptor->colorAttachments[index].view, "color");
    if (descriptor->depthStencilAttachment)
        attach(&tally->whole, descriptor->depthStencilAttachment->view, "depth");
    return tally;
}

lap_tally *lap_tally_bundle(void) {
    return take_tally(true);
}

static bool keep_part(lap_tally *tally, lap_part part) {
    lap_part *kept = LAP_PUSH(&heap, tally->parts);
    if (kept)
        *kept = part;
    else
        tally->unknown |= BOUND_BYTES;
    return kept != NULL;
}

/* A bundle keeps alive all that was set in it. */
static void keep_alive(lap_tally *tally, lap_resource *resource) {
    if (resource && lap_first_binding(&tally->whole.seen, &tally->whole.work, resource->key) &&
        keep_part(tally, (lap_part){.held = resource}))
        lap_hold(resource);
}

lap_bundle *lap_finish_bundle(lap_tally *tally, WGPURenderBundle handle,
                              struct lap_device *device) {
    size_t parts = tally ? tally->parts.count : 0;
    lap_bundle *bundle = lap_add_resource(handle, device, sizeof *bundle, parts);
    if (bundle && tally) {
        bundle->work = *read_sum(&tally->whole, tally);
        for (size_t index = 0; index < parts; index++)
            bundle->resource.parts[index] = tally->parts.items[index];
        bundle->resource.part_count = parts;
        tally->parts.count = 0;
    } else if (bundle) {
        bundle->work.unknown = LAP_ALL_QUANTITIES;
    }
    lap_drop_tally(tally);
    return bundle;
}

void lap_tally_pipeline(lap_tally *tally, const lap_pipeline *pipeline) {
    if (!pipeline || pipeline->entry != tally->pipeline.entry)
        tally->whole.lists_pipeline = tally->stretch.lists_pipeline = false;
    tally->pipeline = pipeline ? *pipeline : (lap_pipeline){0};
    memcpy(tally->kernel.size, tally->pipeline.workgroup_size, sizeof tally->kernel.size);
    tally->used_slots = (uint16_t)tally->pipeline.groups |
                        ((UINT64_C(1) << LAP_MIN(tally->pipeline.vertex_buffers, VERTEX_SLOTS)) - 1)
                            << GROUP_SLOTS;
}

/* Empties it, and makes room. NULL if the index is past `end`, or there is no memory. */
static inline slot *refill(lap_tally *tally, uint64_t index, uint32_t end, size_t bounds) {
    if (index >= end || !LAP_RESERVE(&heap, tally->slots[index].bounds, bounds)) {
        tally->unknown |= BOUND_BYTES;
        return NULL;
    }
    slot *at = &tally->slots[index];
    at->key = at->owner = at->bounds.count = 0;
    tally->set_slots |= UINT64_C(1) << index;
    tally->whole.uncounted_slots |= UINT64_C(1) << index;
    tally->stretch.uncounted_slots |= UINT64_C(1) << index;
    return at;
}

/* An empty range binds nothing. */
static inline void put(slot *at, lap_bound bound) {
    at->bounds.items[at->bounds.count] = bound;
    at->bounds.count += bound.key != 0;
}

static void put_with_offsets(lap_tally *tally, slot *at, const lap_resource *group, size_t count,
                             const uint32_t *offsets) {
    size_t used = 0;
    for (const lap_part *part = group->parts; part < group->parts + group->part_count; part++) {
        bool moves = part->dynamic && part->dynamic <= count && offsets;
        used += moves;
        put(at, moves ? lap_buffer_range(part->held, part->offset + offsets[part->dynamic - 1],
                                         part->bound.bytes)
                      : part->bound);
    }
    /* Its layout was not seen, so neither is which ranges these offsets move. */
    tally->unknown |= used != count ? LAP_BIT(LAP_BUFFER_BYTES) : 0;
}

void lap_tally_bind_group(lap_tally *tally, uint32_t index, WGPUBindGroup handle, size_t count,
                          const uint32_t *offsets) {
    lap_resource *group = lap_find_resource(handle);
    if (!group) {
        refill(tally, index, GROUP_SLOTS, 0);
        tally->unknown |= handle ? BOUND_BYTES : 0;
        return;
    }
    if (index < GROUP_SLOTS && tally->slots[index].key == group->key &&
        tally->set_slots >> index & 1)
        return;
    if (tally->of_bundle)
        keep_alive(tally, group);
    slot *at = refill(tally, index, GROUP_SLOTS, group->part_count);
    if (!at)
        return;
    at->owner = group->owner;
    if (count > 0) {
        put_with_offsets(tally, at, group, count, offsets);
        return;
    }
    at->key = group->key;
    for (const lap_part *part = group->parts, *end = part + group->part_count; part < end; part++)
        put(at, part->bound);
}

static inline void set_buffer(lap_tally *tally, uint64_t index, uint32_t end, WGPUBuffer handle,
                              uint64_t offset, uint64_t size) {
    lap_resource *buffer = lap_find_resource(handle);
    if (tally->of_bundle)
        keep_alive(tally, buffer);
    slot *at = refill(tally, index, end, 1);
    if (at && handle)
        put(at, lap_buffer_range(buffer, offset, size));
}

void lap_tally_vertex_buffer(lap_tally *tally, uint32_t index, WGPUBuffer handle, uint64_t offset,
                             uint64_t size) {
    set_buffer(tally, (uint64_t)GROUP_SLOTS + index, INDEX_SLOT, handle, offset, size);
}

void lap_tally_index_buffer(lap_tally *tally, WGPUBuffer handle, uint64_t offset, uint64_t size) {
    set_buffer(tally, INDEX_SLOT, SLOTS, handle, offset, size);
}

/* A bundle's bytes count in each pass that runs it, so it only lists what it binds. */
static void list_bounds(lap_tally *tally, const slot *at) {
    for (size_t index = 0; index < at->bounds.count; index++)
        if (lap_first_binding(&tally->whole.seen, &tally->whole.work, at->bounds.items[index].key))
            keep_part(tally, (lap_part){.bound = at->bounds.items[index]});
}

/* Adds what is in those slots that the pipeline uses. */
static void count_slots(lap_tally *tally, sum *to, bool indexed) {
    uint64_t due = (tally->used_slots | (uint64_t)indexed << INDEX_SLOT) & to->uncounted_slots;
    uint64_t owner = tally->pipeline.automatic_layout;
    to->work.unknown |= tally->pipeline.layout_known ? 0 : BOUND_BYTES;
    for (; due; due &= due - 1) {
        int index = __builtin_ctzll(due);
        const slot *at = &tally->slots[index];
        if (owner && index < GROUP_SLOTS && at->owner != owner)
            continue;
        to->uncounted_slots ^= due & -due;
        if (tally->of_bundle)
            list_bounds(tally, at);
        else
            lap_count_bounds(&to->seen, &to->work, at->bounds.items, at->bounds.count);
    }
}

static void add_bundle(sum *to, const lap_bundle *bundle) {
    if (!bundle) {
        to->work.unknown |= LAP_ALL_QUANTITIES & ~LAP_BIT(LAP_PIXELS);
        lap_add_to_setup(&to->setup, NULL);
        return;
    }
    lap_add_amounts(&to->work, &bundle->work);
    if (!lap_first_binding(&to->seen, &to->work, bundle->resource.key))
        return;
    if (bundle->draws > 0)
        lap_add_to_setup(&to->setup, bundle->work.setup);
    for (size_t index = 0; index < bundle->resource.part_count; index++)
        if (bundle->resource.parts[index].bound.key)
            lap_count_bound(&to->seen, &to->work, bundle->resource.parts[index].bound);
}

static void add_draws(lap_workload *work, lap_topology topology, const lap_command *command) {
    /* An index can restart a strip. */
    if (command->indexed && topology == LAP_TRIANGLE_STRIP)
        topology = LAP_UNKNOWN_TOPOLOGY;
    if (!command->indirect)
        lap_count_draw(work, topology, command->sizes[0], command->sizes[1]);
    else if (command->uncounted || command->sizes[0] > 0)
        lap_count_indirect_draws(work, command->uncounted ? 0 : command->sizes[0]);
}

static void add_command(lap_tally *tally, sum *to, const lap_command *command) {
    if (command->kind == LAP_BUNDLES_COMMAND) {
        for (uint32_t index = 0; index < command->sizes[0]; index++)
            add_bundle(to, lap_find_resource(command->bundles[index]));
        return;
    }
    if (!to->lists_pipeline)
        lap_add_to_setup(&to->setup, tally->pipeline.entry);
    to->lists_pipeline = true;
    if (command->kind == LAP_DISPATCH_COMMAND) {
        lap_count_dispatch(&to->work, &tally->kernel, command->indirect ? NULL : command->sizes);
        lap_empty_bound_set(&to->seen);
        to->uncounted_slots = tally->set_slots;
    } else {
        add_draws(&to->work, tally->pipeline.topology, command);
    }
    count_slots(tally, to, command->indexed);
}

void lap_tally_command(lap_tally *tally, const lap_command *command) {
    add_command(tally, &tally->whole, command);
    if (tally->in_stretch)
        add_command(tally, &tally->stretch, command);
}

const lap_workload *lap_read_tally(lap_tally *tally) {
    return read_sum(&tally->whole, tally);
}

void lap_begin_stretch(lap_tally *tally) {
    tally->in_stretch = true;
    start_sum(&tally->stretch, tally);
}

const lap_workload *lap_end_stretch(lap_tally *tally) {
    bool begun = tally->in_stretch;
    tally->in_stretch = false;
    return begun ? read_sum(&tally->stretch, tally) : NULL;
}
