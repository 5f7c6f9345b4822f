#include "vulkan/attachments.h"

#include "vulkan/census.h"
#include "vulkan/formats.h"
#include "vulkan/hooks.h"
#include "vulkan/images.h"

#include <stdlib.h>

typedef struct framebuffer {
    lap_vk_target target;
    uint32_t layers;
    uint32_t count; /* 0 if it is imageless. */
    VkImageView views[];
} framebuffer;

typedef struct render_pass {
    lap_vk_target target;
    /* A bit for each of the first attachments that a subpass draws or resolves into. */
    uint64_t colors, depths, resolves;
    uint32_t view_mask; /* Of all its subpasses. */
} render_pass;

/* The best name among a pass's attachments. Only that one's text is made, and not under the lock.
 */
typedef struct choice {
    lap_guess guess;
    VkExtent2D size;
    bool depth;
} choice;

/* This and the next two need the lock. */
static void consider_label(choice *best, const lap_vk_target *of) {
    if (of && of->label.rank > best->guess.rank)
        best->guess = of->label;
}

static void consider_view(choice *best, lap_vk_device *device, VkImageView handle, bool depth) {
    const lap_vk_view *own = lap_vk_find_object(device, LAP_VK_VIEW, LAP_VK_ID(handle));
    const lap_vk_image *whole =
        own ? lap_vk_find_object(device, LAP_VK_IMAGE, LAP_VK_ID(own->image)) : NULL;
    choice its = {.depth = depth};
    if (whole) {
        its.guess = whole->presentable ? LAP_SURFACE_GUESS : (lap_guess){LAP_RANK_TARGET_SIZE, ""};
        its.size = (VkExtent2D){whole->shape.width, whole->shape.height};
        consider_label(&its, &whole->target);
    }
    consider_label(&its, own ? &own->target : NULL);
    if (whole && best->guess.rank == LAP_RANK_NONE)
        *best = its;
    lap_clue_attachment(&best->guess, &its.guess, depth);
}

static void list_view(lap_vk_tally *tally, lap_vk_device *device, VkImageView handle, bool depth) {
    lap_vk_view *own = lap_vk_find_object(device, LAP_VK_VIEW, LAP_VK_ID(handle));
    if (own && !own->attachment) {
        lap_vk_format_name format = lap_vk_name_format(own->format);
        lap_entry entry = {.kind = LAP_ENTRY_ATTACHMENT,
                           .name = format.text,
                           .type = depth ? "depth" : "color",
                           .size = {own->size[0], own->size[1], own->size[2]},
                           .samples = own->samples};
        own->attachment = lap_catalog_add(&device->frames.catalog, &entry);
    }
    if (own && own->attachment)
        lap_vk_tally_attachment(tally, own->attachment);
}

static void count_pixels(lap_vk_tally *tally, VkRect2D area, uint32_t layers, uint32_t view_mask) {
    lap_add_amount(&tally->work, LAP_PIXELS, (uint64_t)area.extent.width * area.extent.height,
                   view_mask ? (uint32_t)__builtin_popcount(view_mask) : layers);
}

static lap_guess name_of(const choice *best) {
    return best->guess.rank > LAP_RANK_TARGET_SIZE
               ? best->guess
               : lap_guess_for_target((lap_label){0}, best->depth, best->size.width,
                                      best->size.height);
}

lap_guess lap_vk_target_of_rendering(lap_vk_device *device, const VkRenderingInfo *rendering,
                                     lap_vk_tally *tally) {
    choice best = {.size = rendering->renderArea.extent};
    lap_lock(&device->objects.mutex);
    for (uint32_t index = 0; index < rendering->colorAttachmentCount; index++) {
        const VkRenderingAttachmentInfo *color = &rendering->pColorAttachments[index];
        if (color->imageView && color->resolveMode != VK_RESOLVE_MODE_NONE)
            consider_view(&best, device, color->resolveImageView, false);
        consider_view(&best, device, color->imageView, false);
        list_view(tally, device, color->imageView, false);
    }
    /* If there are both, they are one view. */
    const VkRenderingAttachmentInfo *depth = rendering->pDepthAttachment;
    depth = depth && depth->imageView ? depth : rendering->pStencilAttachment;
    if (depth) {
        consider_view(&best, device, depth->imageView, true);
        list_view(tally, device, depth->imageView, true);
    }
    lap_unlock(&device->objects.mutex);
    count_pixels(tally, rendering->renderArea, rendering->layerCount, rendering->viewMask);
    return name_of(&best);
}

static uint64_t bit_of(uint32_t attachment) {
    return attachment < 64 ? UINT64_C(1) << attachment : 0;
}

const VkImageView *lap_vk_views_of_pass(lap_vk_device *device, const VkRenderPassBeginInfo *begin,
                                        uint32_t *count) {
    const VkRenderPassAttachmentBeginInfo *given =
        lap_vk_chained(begin->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    const framebuffer *frame =
        lap_vk_find_object(device, LAP_VK_FRAMEBUFFER, LAP_VK_ID(begin->framebuffer));
    bool has_own = frame && frame->count > 0;
    *count = has_own ? frame->count : given ? given->attachmentCount : 0;
    return has_own ? frame->views : given ? given->pAttachments : NULL;
}

lap_guess lap_vk_target_of_pass(lap_vk_device *device, const VkRenderPassBeginInfo *begin,
                                lap_vk_tally *tally) {
    choice best = {.size = begin->renderArea.extent}, own = best;
    const render_pass *pass =
        lap_vk_find_object(device, LAP_VK_RENDER_PASS, LAP_VK_ID(begin->renderPass));
    const framebuffer *frame =
        lap_vk_find_object(device, LAP_VK_FRAMEBUFFER, LAP_VK_ID(begin->framebuffer));
    if (!pass || !frame) {
        tally->work.unknown |= LAP_BIT(LAP_PIXELS);
        return name_of(&best);
    }
    uint32_t count;
    const VkImageView *views = lap_vk_views_of_pass(device, begin, &count);
    lap_lock(&device->objects.mutex);
    for (uint32_t index = 0; index < count; index++) {
        if ((pass->colors ? pass->colors | pass->resolves : pass->depths) & bit_of(index))
            consider_view(&best, device, views[index], !pass->colors);
        if (pass->colors & bit_of(index))
            list_view(tally, device, views[index], false);
    }
    for (uint32_t index = 0; index < count; index++)
        if (pass->depths & bit_of(index))
            list_view(tally, device, views[index], true);
    /* Each swapchain image has a framebuffer, whose name is apt to hold its number. */
    consider_label(&own, &pass->target);
    if (best.guess.rank < LAP_RANK_SURFACE)
        consider_label(&best, &frame->target);
    lap_unlock(&device->objects.mutex);
    count_pixels(tally, begin->renderArea, frame->layers, pass->view_mask);
    return lap_better_guess(own.guess, name_of(&best));
}

bool lap_vk_is_multiview(lap_vk_device *device, VkRenderPass pass) {
    const render_pass *found = lap_vk_find_object(device, LAP_VK_RENDER_PASS, LAP_VK_ID(pass));
    return !found || found->view_mask;
}

static VkResult on_CreateFramebuffer(VkDevice handle, const VkFramebufferCreateInfo *info,
                                     const VkAllocationCallbacks *allocator, VkFramebuffer *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.CreateFramebuffer(handle, info, allocator, made);
    if (result != VK_SUCCESS || !lap_vk_is_timed(device))
        return result;
    uint32_t count = info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT ? 0 : info->attachmentCount;
    framebuffer *facts = calloc(1, sizeof *facts + count * sizeof(VkImageView));
    for (; facts && facts->count < count; facts->count++)
        facts->views[facts->count] = info->pAttachments[facts->count];
    if (facts)
        facts->layers = info->layers;
    lap_vk_keep_object(device, LAP_VK_FRAMEBUFFER, LAP_VK_ID(*made), facts);
    return lap_vk_count_unless_webgpu(device, result);
}

/* Both kinds of subpass have these members, of different types. */
#define ADD_SUBPASS(facts, subpass)                                                                \
    do {                                                                                           \
        for (uint32_t at = 0; at < (subpass).colorAttachmentCount; at++) {                         \
            (facts).colors |= bit_of((subpass).pColorAttachments[at].attachment);                  \
            if ((subpass).pResolveAttachments)                                                     \
                (facts).resolves |= bit_of((subpass).pResolveAttachments[at].attachment);          \
        }                                                                                          \
        if ((subpass).pDepthStencilAttachment)                                                     \
            (facts).depths |= bit_of((subpass).pDepthStencilAttachment->attachment);               \
    } while (0)

static VkResult keep_pass(lap_vk_device *device, VkResult result, const VkRenderPass *made,
                          const render_pass *facts) {
    return lap_vk_keep_copy(device, lap_vk_count_unless_webgpu(device, result), LAP_VK_RENDER_PASS,
                            made, facts, sizeof *facts);
}

static VkResult on_CreateRenderPass(VkDevice handle, const VkRenderPassCreateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkRenderPass *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    const VkRenderPassMultiviewCreateInfo *views =
        lap_vk_chained(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    render_pass facts = {0};
    for (uint32_t index = 0; index < info->subpassCount; index++) {
        ADD_SUBPASS(facts, info->pSubpasses[index]);
        facts.view_mask |= views && index < views->subpassCount ? views->pViewMasks[index] : 0;
    }
    return keep_pass(device, device->next.CreateRenderPass(handle, info, allocator, made), made,
                     &facts);
}

static VkResult on_CreateRenderPass2(VkDevice handle, const VkRenderPassCreateInfo2 *info,
                                     const VkAllocationCallbacks *allocator, VkRenderPass *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    render_pass facts = {0};
    for (uint32_t index = 0; index < info->subpassCount; index++) {
        ADD_SUBPASS(facts, info->pSubpasses[index]);
        facts.view_mask |= info->pSubpasses[index].viewMask;
    }
    return keep_pass(device, device->next.CreateRenderPass2(handle, info, allocator, made), made,
                     &facts);
}

LAP_VK_DEFINE_DESTROY(Framebuffer, LAP_VK_FRAMEBUFFER)
LAP_VK_DEFINE_DESTROY(RenderPass, LAP_VK_RENDER_PASS)

const lap_vk_hook lap_vk_attachment_hooks[] = {
    LAP_VK_HOOK(CreateFramebuffer), LAP_VK_HOOK(DestroyFramebuffer), LAP_VK_HOOK(CreateRenderPass),
    LAP_VK_HOOK(CreateRenderPass2), LAP_VK_HOOK(DestroyRenderPass),  {0}};
