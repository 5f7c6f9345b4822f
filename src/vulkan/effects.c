#include "vulkan/effects.h"

#include "vulkan/attachments.h"
#include "vulkan/edits.h"
#include "vulkan/images.h"

void lap_vk_add_effect(lap_vk_recorder *to, lap_vk_effect effect) {
    lap_vk_effect *added = LAP_PUSH(&lap_vk_heap, to->template->effects);
    if (added)
        *added = effect;
    to->template->lacks_effects |= !added;
}

static void add_bare(lap_vk_recorder *to, lap_vk_effect_kind kind) {
    lap_vk_add_effect(to, (lap_vk_effect){.kind = kind});
}

/* A null descriptor binds nothing. */
static void add_region(lap_vk_recorder *to, lap_vk_effect_kind kind, lap_vk_region region,
                       const char *layout) {
    if (region.handle)
        lap_vk_add_effect(to, (lap_vk_effect){.kind = kind, .region = region, .text = layout});
}

static void add_anywhere(lap_vk_recorder *to, VkBufferUsageFlags buffers,
                         VkImageUsageFlags images) {
    lap_vk_add_effect(to, (lap_vk_effect){.kind = LAP_VK_WRITES_ANYWHERE,
                                          .buffer_usages = buffers,
                                          .image_usages = images});
}

static lap_vk_region region_of_range(lap_vk_range range) {
    return lap_vk_region_of_buffer(range.buffer, range.offset, range.bytes);
}

/* No such image is known, which a write to it will show. */
#define UNKNOWN_IMAGE UINT64_MAX

static lap_vk_region region_of_view(lap_vk_device *device, uint64_t id) {
    const lap_vk_view *view = lap_vk_find_object(device, LAP_VK_VIEW, id);
    return lap_vk_region_of_image(view ? LAP_VK_ID(view->image) : id ? UNKNOWN_IMAGE : 0);
}

static void add_unknown_binding(lap_vk_recorder *to, lap_vk_effect_kind kind,
                                lap_spirv_descriptor descriptor) {
    if (kind == LAP_VK_READS)
        add_bare(to, LAP_VK_READS_ANYTHING);
    else if (descriptor == LAP_SPIRV_STORAGE_IMAGE)
        add_anywhere(to, 0, VK_IMAGE_USAGE_STORAGE_BIT);
    else if (descriptor == LAP_SPIRV_STORAGE_TEXEL_BUFFER)
        add_anywhere(to, VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT, 0);
    else
        add_anywhere(to, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, 0);
}

static void add_binding(lap_vk_recorder *to, lap_vk_effect_kind kind, const lap_vk_sets *sets,
                        const lap_spirv_binding *used) {
    lap_vk_descriptors set = lap_vk_set_at(to->device, sets, used->set);
    const lap_vk_binding *binding =
        set.layout ? lap_vk_binding_of(set.layout, used->binding) : NULL;
    if (!binding || binding->kind == LAP_VK_OF_ANYTHING) {
        add_unknown_binding(to, kind, used->kind);
        return;
    }
    uint32_t elements = used->count ? LAP_MIN(used->count, binding->count) : binding->count;
    for (uint32_t element = 0; binding->kind != LAP_VK_OF_NOTHING && element < elements;
         element++) {
        lap_vk_descriptor each = set.items[binding->first + element];
        if (binding->dynamic && binding->first_offset + element < LAP_VK_DYNAMIC_OFFSETS)
            each.offset += sets->offsets[used->set][binding->first_offset + element];
        if (binding->kind == LAP_VK_OF_BUFFER_VIEW && each.buffer)
            each = lap_vk_range_of_view(to->device, each.buffer);
        add_region(to, kind,
                   binding->kind == LAP_VK_OF_IMAGE_VIEW ? region_of_view(to->device, each.buffer)
                                                         : region_of_range(each),
                   *used->layout.text ? used->layout.text : NULL);
    }
}

/* The kind is that of reads or of writes. The entry point is NULL if it is not known. */
static void add_accesses(lap_vk_recorder *to, lap_vk_effect_kind kind, lap_vk_bind_point point,
                         const lap_vk_entry_point *entry) {
    const lap_spirv_needs *needs = entry ? &entry->needs : &(lap_spirv_needs){.incomplete = true};
    for (size_t index = 0; index < needs->bindings.count; index++)
        if (kind == LAP_VK_READS || needs->bindings.items[index].writable)
            add_binding(to, kind, &to->meter->bindings.sets[point], &needs->bindings.items[index]);
    if (kind == LAP_VK_READS && (needs->incomplete || needs->reads_elsewhere))
        add_bare(to, LAP_VK_READS_ANYTHING);
    else if (kind == LAP_VK_WRITES && needs->incomplete)
        add_anywhere(to,
                     VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                         VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                     VK_IMAGE_USAGE_STORAGE_BIT);
    else if (kind == LAP_VK_WRITES && needs->writes_by_address)
        add_anywhere(to, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, 0);
}

/* The pipeline that some work runs, or its shader objects. One that is not known is NULL. */
typedef struct program {
    lap_vk_bind_point point;
    const lap_vk_built *parts[LAP_VK_OBJECT_STAGES];
    size_t count;
} program;

static program program_at(lap_vk_recorder *to, lap_vk_bind_point point) {
    const lap_vk_bindings *bindings = &to->meter->bindings;
    program bound = {.point = point};
    for (uint32_t left = point == LAP_VK_FOR_DRAWS ? bindings->objects : 0; left; left &= left - 1)
        bound.parts[bound.count++] = lap_vk_find_object(
            to->device, LAP_VK_PIPELINE, bindings->shader_objects[__builtin_ctz(left)]);
    if (bound.count == 0)
        bound.parts[bound.count++] =
            lap_vk_find_object(to->device, LAP_VK_PIPELINE, to->bound[point]);
    return bound;
}

static void begin_work(lap_vk_recorder *to, const program *bound) {
    add_bare(to, LAP_VK_WORKS);
    for (size_t index = 0; index < bound->count; index++) {
        const lap_vk_built *part = bound->parts[index];
        for (const lap_vk_shader *each = part ? part->recipe.shaders.first : NULL; each;
             each = each->next) {
            lap_vk_effect run = {LAP_VK_RUNS_SHADER, .shader_id = each->id, .text = each->name};
            if (each->edit)
                run.edits = lap_edit_bit((uint64_t)(each->edit - to->device->edits->all.items));
            lap_vk_add_effect(to, run);
        }
    }
}

/* What an original writes counts for its edit too, and comes last, so that both runs have the same
 * outputs and types even if the edit leaves one unwritten. */
static void add_program(lap_vk_recorder *to, lap_vk_effect_kind kind, const program *bound) {
    for (size_t index = 0; index < bound->count; index++) {
        const lap_vk_built *part = bound->parts[index];
        if (!part || part->recipe.shaders.incomplete)
            add_accesses(to, kind, bound->point, NULL);
        for (const lap_vk_shader *each = part ? part->recipe.shaders.first : NULL; each;
             each = each->next) {
            add_accesses(to, kind, bound->point, each->entry_point);
            if (each->edit && kind == LAP_VK_WRITES)
                add_accesses(to, kind, bound->point, each->original_entry_point);
        }
    }
}

void lap_vk_note_dispatch(lap_vk_recorder *to, lap_vk_bind_point point, bool indirect) {
    program bound = program_at(to, point);
    begin_work(to, &bound);
    add_program(to, LAP_VK_READS, &bound);
    if (indirect || to->meter->bindings.conditional)
        add_bare(to, LAP_VK_READS_ANYTHING);
    add_program(to, LAP_VK_WRITES, &bound);
}

void lap_vk_note_draws(lap_vk_recorder *to, const lap_vk_draws *draws) {
    const lap_vk_bindings *bindings = &to->meter->bindings;
    program bound = program_at(to, LAP_VK_FOR_DRAWS);
    begin_work(to, &bound);
    add_program(to, LAP_VK_READS, &bound);
    for (uint32_t left = bindings->vertices; left; left &= left - 1)
        add_region(to, LAP_VK_READS,
                   lap_vk_region_of_buffer(bindings->vertex_ranges[__builtin_ctz(left)].buffer, 0,
                                           VK_WHOLE_SIZE),
                   NULL);
    if (draws->indexed)
        add_region(to, LAP_VK_READS, region_of_range(bindings->indices), NULL);
    if ((draws->form != LAP_VK_DIRECT && draws->form != LAP_VK_MESHES) || bindings->conditional)
        add_bare(to, LAP_VK_READS_ANYTHING);
    add_bare(to, LAP_VK_READS_ATTACHMENTS);
    add_program(to, LAP_VK_WRITES, &bound);
    if (draws->form == LAP_VK_GENERATED)
        add_accesses(to, LAP_VK_WRITES, LAP_VK_FOR_DRAWS, NULL);
    add_bare(to, LAP_VK_WRITES_ATTACHMENTS);
}

void lap_vk_note_opaque_work(lap_vk_recorder *to, bool writes_buffers) {
    add_bare(to, LAP_VK_WORKS);
    add_bare(to, LAP_VK_READS_ANYTHING);
    if (writes_buffers)
        add_anywhere(to, ~0U, VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
}

static void attach(lap_vk_recorder *to, VkImageView view) {
    add_region(to, LAP_VK_ATTACHES, region_of_view(to->device, LAP_VK_ID(view)), NULL);
}

void lap_vk_note_render_pass(lap_vk_recorder *to, const VkRenderPassBeginInfo *begin) {
    uint32_t count;
    const VkImageView *views = lap_vk_views_of_pass(to->device, begin, &count);
    add_bare(to, LAP_VK_BEGINS_PASS);
    for (uint32_t index = 0; index < count; index++)
        attach(to, views[index]);
}

static void attach_with_resolve(lap_vk_recorder *to, const VkRenderingAttachmentInfo *attachment) {
    if (!attachment || !attachment->imageView)
        return;
    attach(to, attachment->imageView);
    if (attachment->resolveMode != VK_RESOLVE_MODE_NONE)
        attach(to, attachment->resolveImageView);
}

void lap_vk_note_rendering(lap_vk_recorder *to, const VkRenderingInfo *rendering) {
    add_bare(to, LAP_VK_BEGINS_PASS);
    for (uint32_t index = 0; index < rendering->colorAttachmentCount; index++)
        attach_with_resolve(to, &rendering->pColorAttachments[index]);
    attach_with_resolve(to, rendering->pDepthAttachment);
    attach_with_resolve(to, rendering->pStencilAttachment);
}

void lap_vk_note_secondary(lap_vk_recorder *to, const lap_vk_recorder *secondary) {
    to->template->lacks_effects |= !secondary || secondary->template->lacks_effects;
    for (size_t index = 0; secondary && index < secondary->template->effects.count; index++)
        lap_vk_add_effect(to, secondary->template->effects.items[index]);
}
