#include "vulkan/attachments.h"

#include "vulkan/hooks.h"
#include "vulkan/object_names.h"

#include <stdlib.h>

/* The start of each of the structs below. Objects refer to others by handle, so that a name which
 * comes later still counts. */
typedef struct target {
    lap_vk_object object;
    lap_guess label;
} target;

typedef struct image {
    target target;
    VkExtent2D size;
    VkSwapchainKHR swapchain; /* The one that owns it, if any does. */
    bool presentable;
} image;

typedef struct view {
    target target;
    VkImage image;
} view;

typedef struct framebuffer {
    target target;
    uint32_t count; /* 0 if it is imageless. */
    VkImageView views[];
} framebuffer;

typedef struct render_pass {
    target target;
    uint64_t colors,
        depths; /* A bit for each of the first attachments that a subpass draws into. */
    bool multiview;
} render_pass;

void lap_vk_label_target(lap_vk_device *device, lap_vk_object_kind kind, uint64_t id,
                         const char *name) {
    lap_guess label = lap_vk_guess_from_name(name, LAP_RANK_TARGET);
    lap_lock(&device->naming->mutex);
    target *found = lap_vk_find_object(device->naming, kind, id);
    if (found)
        found->label = label;
    lap_unlock(&device->naming->mutex);
}

/* The best name among a pass's attachments. Only that one's text is made, and not under the lock.
 */
typedef struct choice {
    lap_guess guess;
    VkExtent2D size;
    bool depth;
} choice;

/* This and the next need the lock. */
static void consider_label(choice *best, const target *of) {
    if (of && of->label.rank > best->guess.rank)
        best->guess = of->label;
}

static void consider_view(choice *best, lap_vk_naming *naming, VkImageView handle, bool depth) {
    const view *own = handle ? lap_vk_find_object(naming, LAP_VK_VIEW, LAP_VK_ID(handle)) : NULL;
    const image *whole =
        own ? lap_vk_find_object(naming, LAP_VK_IMAGE, LAP_VK_ID(own->image)) : NULL;
    choice its = {.depth = depth};
    if (whole) {
        its.guess = whole->presentable ? LAP_SURFACE_GUESS : (lap_guess){LAP_RANK_TARGET_SIZE, ""};
        its.size = whole->size;
        consider_label(&its, &whole->target);
    }
    consider_label(&its, own ? &own->target : NULL);
    if (whole && best->guess.rank == LAP_RANK_NONE)
        *best = its;
    lap_clue_attachment(&best->guess, &its.guess, depth);
}

static lap_guess name_of(const choice *best) {
    return best->guess.rank > LAP_RANK_TARGET_SIZE
               ? best->guess
               : lap_guess_for_target((lap_label){0}, best->depth, best->size.width,
                                      best->size.height);
}

lap_guess lap_vk_target_of_rendering(lap_vk_device *device, const VkRenderingInfo *rendering) {
    lap_vk_naming *naming = device->naming;
    choice best = {.size = rendering->renderArea.extent};
    lap_lock(&naming->mutex);
    for (uint32_t index = 0; index < rendering->colorAttachmentCount; index++) {
        const VkRenderingAttachmentInfo *color = &rendering->pColorAttachments[index];
        if (color->imageView && color->resolveMode != VK_RESOLVE_MODE_NONE)
            consider_view(&best, naming, color->resolveImageView, false);
        consider_view(&best, naming, color->imageView, false);
    }
    const VkRenderingAttachmentInfo *others[] = {rendering->pDepthAttachment,
                                                 rendering->pStencilAttachment};
    for (size_t index = 0; index < LAP_COUNT(others); index++)
        if (others[index])
            consider_view(&best, naming, others[index]->imageView, true);
    lap_unlock(&naming->mutex);
    return name_of(&best);
}

static uint64_t bit_of(uint32_t attachment) {
    return attachment < 64 ? UINT64_C(1) << attachment : 0;
}

lap_guess lap_vk_target_of_pass(lap_vk_device *device, const VkRenderPassBeginInfo *begin) {
    lap_vk_naming *naming = device->naming;
    choice best = {.size = begin->renderArea.extent}, own = best;
    const VkRenderPassAttachmentBeginInfo *given =
        lap_vk_chained(begin->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    lap_lock(&naming->mutex);
    const render_pass *pass =
        lap_vk_find_object(naming, LAP_VK_RENDER_PASS, LAP_VK_ID(begin->renderPass));
    const framebuffer *frame =
        lap_vk_find_object(naming, LAP_VK_FRAMEBUFFER, LAP_VK_ID(begin->framebuffer));
    uint32_t count = frame && frame->count ? frame->count : given ? given->attachmentCount : 0;
    for (uint32_t index = 0; pass && index < count; index++)
        if ((pass->colors ? pass->colors : pass->depths) & bit_of(index))
            consider_view(&best, naming,
                          frame && frame->count ? frame->views[index] : given->pAttachments[index],
                          !pass->colors);
    /* Each swapchain image has a framebuffer, whose name is apt to hold its number. */
    consider_label(&own, pass ? &pass->target : NULL);
    if (best.guess.rank < LAP_RANK_SURFACE)
        consider_label(&best, frame ? &frame->target : NULL);
    lap_unlock(&naming->mutex);
    return lap_better_guess(own.guess, name_of(&best));
}

bool lap_vk_is_multiview(lap_vk_device *device, VkRenderPass pass) {
    lap_lock(&device->naming->mutex);
    const render_pass *found =
        lap_vk_find_object(device->naming, LAP_VK_RENDER_PASS, LAP_VK_ID(pass));
    bool multiview = !found || found->multiview;
    lap_unlock(&device->naming->mutex);
    return multiview;
}

/* Keeps a copy of one of the structs above, if the driver made the object. */
static VkResult keep_copy(lap_vk_device *device, VkResult result, lap_vk_object_kind kind,
                          const void *handle, const void *facts, size_t size) {
    if (result != VK_SUCCESS || !lap_vk_is_timed(device))
        return result;
    uint64_t id;
    memcpy(&id, handle, sizeof id);
    void *copy = malloc(size);
    lap_vk_keep_object(device, kind, id, copy ? memcpy(copy, facts, size) : NULL);
    return result;
}

static VkResult on_CreateImage(VkDevice handle, const VkImageCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkImage *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    const VkImageSwapchainCreateInfoKHR *alias =
        lap_vk_chained(info->pNext, VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR);
    image facts = {.size = {info->extent.width, info->extent.height},
                   .presentable = alias && alias->swapchain};
    return keep_copy(device, device->next.CreateImage(handle, info, allocator, made), LAP_VK_IMAGE,
                     made, &facts, sizeof facts);
}

static VkResult on_GetSwapchainImagesKHR(VkDevice handle, VkSwapchainKHR swapchain, uint32_t *count,
                                         VkImage *images) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.GetSwapchainImagesKHR(handle, swapchain, count, images);
    image facts = {.swapchain = swapchain, .presentable = true};
    for (uint32_t index = 0; result >= VK_SUCCESS && images && index < *count; index++)
        keep_copy(device, VK_SUCCESS, LAP_VK_IMAGE, &images[index], &facts, sizeof facts);
    return result;
}

static void on_DestroySwapchainKHR(VkDevice handle, VkSwapchainKHR swapchain,
                                   const VkAllocationCallbacks *allocator) {
    lap_vk_device *device = lap_vk_device_of(handle);
    if (swapchain && lap_vk_is_timed(device)) {
        lap_vk_keyed **images = &device->naming->objects[LAP_VK_IMAGE];
        lap_lock(&device->naming->mutex);
        for (lap_vk_keyed *each = *images, *next; each; each = next) {
            next = each->hh.next;
            if (((image *)each)->swapchain == swapchain) {
                lap_vk_remove(images, each);
                free(each);
            }
        }
        lap_unlock(&device->naming->mutex);
    }
    device->next.DestroySwapchainKHR(handle, swapchain, allocator);
}

static VkResult on_CreateImageView(VkDevice handle, const VkImageViewCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkImageView *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    view facts = {.image = info->image};
    return keep_copy(device, device->next.CreateImageView(handle, info, allocator, made),
                     LAP_VK_VIEW, made, &facts, sizeof facts);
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
    lap_vk_keep_object(device, LAP_VK_FRAMEBUFFER, LAP_VK_ID(*made), facts);
    return result;
}

/* Both kinds of subpass have these members, of different types. */
#define ADD_SUBPASS(facts, subpass)                                                                \
    do {                                                                                           \
        for (uint32_t at = 0; at < (subpass).colorAttachmentCount; at++) {                         \
            (facts).colors |= bit_of((subpass).pColorAttachments[at].attachment);                  \
            if ((subpass).pResolveAttachments)                                                     \
                (facts).colors |= bit_of((subpass).pResolveAttachments[at].attachment);            \
        }                                                                                          \
        if ((subpass).pDepthStencilAttachment)                                                     \
            (facts).depths |= bit_of((subpass).pDepthStencilAttachment->attachment);               \
    } while (0)

static VkResult on_CreateRenderPass(VkDevice handle, const VkRenderPassCreateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkRenderPass *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    const VkRenderPassMultiviewCreateInfo *views =
        lap_vk_chained(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    /* Either every subpass has a view mask, or none has. */
    render_pass facts = {.multiview = views && views->subpassCount > 0 && views->pViewMasks[0]};
    for (uint32_t index = 0; index < info->subpassCount; index++)
        ADD_SUBPASS(facts, info->pSubpasses[index]);
    return keep_copy(device, device->next.CreateRenderPass(handle, info, allocator, made),
                     LAP_VK_RENDER_PASS, made, &facts, sizeof facts);
}

static VkResult on_CreateRenderPass2(VkDevice handle, const VkRenderPassCreateInfo2 *info,
                                     const VkAllocationCallbacks *allocator, VkRenderPass *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    render_pass facts = {.multiview = info->subpassCount > 0 && info->pSubpasses[0].viewMask};
    for (uint32_t index = 0; index < info->subpassCount; index++)
        ADD_SUBPASS(facts, info->pSubpasses[index]);
    return keep_copy(device, device->next.CreateRenderPass2(handle, info, allocator, made),
                     LAP_VK_RENDER_PASS, made, &facts, sizeof facts);
}

#define HOOK_DESTROY(Type, kind)                                                                   \
    static void on_Destroy##Type(VkDevice handle, Vk##Type destroyed,                              \
                                 const VkAllocationCallbacks *allocator) {                         \
        lap_vk_device *device = lap_vk_device_of(handle);                                          \
        lap_vk_forget_object(device, kind, LAP_VK_ID(destroyed));                                  \
        device->next.Destroy##Type(handle, destroyed, allocator);                                  \
    }

HOOK_DESTROY(Image, LAP_VK_IMAGE)
HOOK_DESTROY(ImageView, LAP_VK_VIEW)
HOOK_DESTROY(Framebuffer, LAP_VK_FRAMEBUFFER)
HOOK_DESTROY(RenderPass, LAP_VK_RENDER_PASS)

const lap_vk_hook lap_vk_attachment_hooks[] = {
    LAP_VK_HOOK(CreateImage),           LAP_VK_HOOK(DestroyImage),
    LAP_VK_HOOK(GetSwapchainImagesKHR), LAP_VK_HOOK(DestroySwapchainKHR),
    LAP_VK_HOOK(CreateImageView),       LAP_VK_HOOK(DestroyImageView),
    LAP_VK_HOOK(CreateFramebuffer),     LAP_VK_HOOK(DestroyFramebuffer),
    LAP_VK_HOOK(CreateRenderPass),      LAP_VK_HOOK(CreateRenderPass2),
    LAP_VK_HOOK(DestroyRenderPass),     {0}};
