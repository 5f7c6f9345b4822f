/* Steps that name what render passes draw into, and that draw into other things on the mock. */
#include "state.h"

/* name_target:WHAT,NAME, where WHAT is the rig's image, view, framebuffer or pass. */
STEP(name_target) {
    const rig *own = here()->rig;
    word what = word_at(self, 0), name = word_at(self, 1);
    if (strcmp(what.text, "image") == 0)
        rig_name(own, VK_OBJECT_TYPE_IMAGE, own->target.image, name.text);
    else if (strcmp(what.text, "view") == 0)
        rig_name(own, VK_OBJECT_TYPE_IMAGE_VIEW, own->target.view, name.text);
    else if (strcmp(what.text, "framebuffer") == 0)
        rig_name(own, VK_OBJECT_TYPE_FRAMEBUFFER, own->target.framebuffer, name.text);
    else
        rig_name(own, VK_OBJECT_TYPE_RENDER_PASS, own->target.pass, name.text);
}

static VkImageView view_of(VkImage image) {
    VkImageViewCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image};
    VkImageView view;
    CHECK(vkCreateImageView(here()->rig->device, &info, NULL, &view));
    return view;
}

/* A pass over the rig's target, the swapchain or nothing; and over a depth buffer. */
static void draw_into(VkImageView color, const char *depth_name, const step *block) {
    const rig *own = here()->rig;
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, .extent = {512, 256, 1}};
    VkImage image;
    CHECK(vkCreateImage(own->device, &info, NULL, &image));
    rig_name(own, VK_OBJECT_TYPE_IMAGE, image, depth_name);
    VkRenderingAttachmentInfo attachments[] = {
        {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = color},
        {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = view_of(image)}};
    VkRenderingInfo rendering = {VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = {{0, 0}, {4, 4}},
                                 .colorAttachmentCount = color ? 1 : 0,
                                 .pColorAttachments = attachments,
                                 .pDepthAttachment = &attachments[1]};
    vkCmdBeginRendering(here()->recording.commands, &rendering);
    run_steps(block);
    vkCmdEndRendering(here()->recording.commands);
    barrier();
}

/* resize:WIDTH,HEIGHT retires the swapchain, and does not destroy it. */
STEP(resize) {
    device_state *device = here()->device;
    VkSwapchainCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR, .surface = device->surface,
        .imageExtent = {amount_at(self, 0), amount_at(self, 1)}, .oldSwapchain = device->swapchain};
    CHECK(vkCreateSwapchainKHR(device->rig->device, &info, NULL, &device->swapchain));
}

/* The argument of each of these three names the depth buffer. */
STEP(render_depth) {
    draw_into(VK_NULL_HANDLE, self->argument, self->block);
}

STEP(render_both) {
    draw_into(here()->rig->target.view, self->argument, self->block);
}

STEP(render_surface) {
    uint32_t count = 1;
    VkImage image;
    CHECK(vkGetSwapchainImagesKHR(here()->rig->device, here()->device->swapchain, &count, &image));
    draw_into(view_of(image), self->argument, self->block);
}
