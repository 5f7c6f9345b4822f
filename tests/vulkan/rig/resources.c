#include "rig.h"

#include <string.h>

static VkDeviceMemory allocate(const rig *own, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags wanted) {
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(own->physical, &kinds);
    for (uint32_t type = 0; type < kinds.memoryTypeCount; type++) {
        if (!(needs.memoryTypeBits >> type & 1) ||
            (kinds.memoryTypes[type].propertyFlags & wanted) != wanted)
            continue;
        VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                     type};
        VkDeviceMemory memory;
        CHECK(vkAllocateMemory(own->device, &info, NULL, &memory));
        return memory;
    }
    rig_fail("there is no such memory");
}

static void make_buffer(rig *own) {
    VkBufferCreateInfo info = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = (VkDeviceSize)RIG_SLOTS * RIG_SLOT_BYTES,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    CHECK(vkCreateBuffer(own->device, &info, NULL, &own->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(own->device, own->buffer, &needs);
    own->memory = allocate(
        own, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory(own->device, own->buffer, own->memory, 0));
    void *mapped;
    CHECK(vkMapMemory(own->device, own->memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    own->words = memset(mapped, 0, info.size);
}

static void make_sets(rig *own) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set_layout = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
        .pBindings = &binding};
    CHECK(vkCreateDescriptorSetLayout(own->device, &set_layout, NULL, &own->set_layout));
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1, .pSetLayouts = &own->set_layout};
    CHECK(vkCreatePipelineLayout(own->device, &layout, NULL, &own->layout));
    VkDescriptorPoolSize size = {type, RIG_SLOTS};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = RIG_SLOTS, .poolSizeCount = 1,
                                       .pPoolSizes = &size};
    CHECK(vkCreateDescriptorPool(own->device, &pool, NULL, &own->set_pool));

    for (size_t slot = 0; slot < RIG_SLOTS; slot++) {
        VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                           own->set_pool, 1, &own->set_layout};
        CHECK(vkAllocateDescriptorSets(own->device, &set, &own->sets[slot]));
        VkDescriptorBufferInfo range = {own->buffer, slot * RIG_SLOT_BYTES, RIG_SLOT_BYTES};
        VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = own->sets[slot], .descriptorCount = 1,
                                      .descriptorType = type, .pBufferInfo = &range};
        vkUpdateDescriptorSets(own->device, 1, &write, 0, NULL);
    }
}

static const VkFormat target_format = VK_FORMAT_R8G8B8A8_UNORM;
static const VkImageSubresourceRange whole_target = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, RIG_VIEWS};
static const VkRect2D target_area = {{0, 0}, {RIG_TARGET_SIDE, RIG_TARGET_SIDE}};

static void make_image(rig *own) {
    rig_target *target = &own->target;
    VkImageCreateInfo image = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = target_format,
                               .extent = {RIG_TARGET_SIDE, RIG_TARGET_SIDE, 1},
                               .mipLevels = 1,
                               .arrayLayers = RIG_VIEWS,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    CHECK(vkCreateImage(own->device, &image, NULL, &target->image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(own->device, target->image, &needs);
    target->memory = allocate(own, needs, 0);
    CHECK(vkBindImageMemory(own->device, target->image, target->memory, 0));
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = target->image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY, .format = target_format,
                                  .subresourceRange = whole_target};
    CHECK(vkCreateImageView(own->device, &view, NULL, &target->view));
}

static void make_pass(rig *own) {
    rig_target *target = &own->target;
    target->view_mask = rig_has(own, "multiview") ? (1 << RIG_VIEWS) - 1 : 0;
    VkAttachmentDescription attachment = {.format = target_format,
                                          .samples = VK_SAMPLE_COUNT_1_BIT,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                          .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkAttachmentReference colour = {0, VK_IMAGE_LAYOUT_GENERAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &colour};
    VkRenderPassMultiviewCreateInfo views = {VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
                                             .subpassCount = 1, .pViewMasks = &target->view_mask};
    VkRenderPassCreateInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   target->view_mask ? &views : NULL,
                                   .attachmentCount = 1,
                                   .pAttachments = &attachment,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    CHECK(vkCreateRenderPass(own->device, &pass, NULL, &target->pass));
    VkFramebufferCreateInfo framebuffer = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = target->pass,
                                           .attachmentCount = 1,
                                           .pAttachments = &target->view,
                                           .width = RIG_TARGET_SIDE,
                                           .height = RIG_TARGET_SIDE,
                                           .layers = 1};
    CHECK(vkCreateFramebuffer(own->device, &framebuffer, NULL, &target->framebuffer));
}

void rig_make_resources(rig *own) {
    make_buffer(own);
    make_sets(own);
    make_image(own);
    make_pass(own);
}

void rig_destroy_resources(rig *own) {
    vkDestroyFramebuffer(own->device, own->target.framebuffer, NULL);
    vkDestroyRenderPass(own->device, own->target.pass, NULL);
    vkDestroyImageView(own->device, own->target.view, NULL);
    vkDestroyImage(own->device, own->target.image, NULL);
    vkFreeMemory(own->device, own->target.memory, NULL);
    vkDestroyDescriptorPool(own->device, own->set_pool, NULL);
    vkDestroyPipelineLayout(own->device, own->layout, NULL);
    vkDestroyDescriptorSetLayout(own->device, own->set_layout, NULL);
    vkDestroyBuffer(own->device, own->buffer, NULL);
    vkFreeMemory(own->device, own->memory, NULL);
}

VkShaderModule rig_module(const rig *own, const uint32_t *code, size_t bytes) {
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = bytes,
                                     .pCode = code};
    VkShaderModule module;
    CHECK(vkCreateShaderModule(own->device, &info, NULL, &module));
    return module;
}

VkPipelineShaderStageCreateInfo rig_stage(VkShaderStageFlagBits stage, VkShaderModule module) {
    return (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = stage, .module = module, .pName = "main"};
}

VkPipeline rig_compute_pipeline(const rig *own, VkShaderModule module, const char *entry,
                                uint32_t constant) {
    VkSpecializationMapEntry first = {0, 0, sizeof constant};
    VkSpecializationInfo constants = {1, &first, sizeof constant, &constant};
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = rig_stage(VK_SHADER_STAGE_COMPUTE_BIT, module),
                                        .layout = own->layout};
    info.stage.pName = entry;
    info.stage.pSpecializationInfo = &constants;
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(own->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

VkPipeline rig_graphics_pipeline(const rig *own, const VkPipelineShaderStageCreateInfo stages[2],
                                 const rig_geometry *geometry) {
    static const rig_geometry plain = {
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        {VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
         .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO}};
    geometry = geometry ? geometry : &plain;
    VkViewport viewport = {0, 0, RIG_TARGET_SIDE, RIG_TARGET_SIDE, 0, 1};
    VkPipelineViewportStateCreateInfo viewports = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
        .pViewports = &viewport, .scissorCount = 1, .pScissors = &target_area};
    VkPipelineRasterizationStateCreateInfo raster = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineColorBlendAttachmentState adding = {.blendEnable = true,
                                                  .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                  .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                  .colorWriteMask = VK_COLOR_COMPONENT_R_BIT};
    VkPipelineColorBlendStateCreateInfo blend = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
        .pAttachments = &adding};
    VkPipelineRenderingCreateInfo rendering = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .viewMask = own->target.view_mask,
        .colorAttachmentCount = 1, .pColorAttachmentFormats = &target_format};
    bool dynamic = rig_has(own, "dynamic");
    VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         dynamic ? &rendering : NULL,
                                         .stageCount = 2,
                                         .pStages = stages,
                                         .pVertexInputState = &geometry->input,
                                         .pInputAssemblyState = &geometry->assembly,
                                         .pViewportState = &viewports,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pColorBlendState = &blend,
                                         .pDynamicState = &geometry->dynamic,
                                         .layout = own->layout,
                                         .renderPass = dynamic ? VK_NULL_HANDLE : own->target.pass};
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(own->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static const VkAccessFlags any_access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
static const VkPipelineStageFlags any_stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

void rig_barrier(const rig *own, VkCommandBuffer commands) {
    const VkPipelineStageFlags later = any_stage | VK_PIPELINE_STAGE_HOST_BIT;
    if (rig_has(own, "sync2")) {
        VkMemoryBarrier2 barrier = {
            VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, NULL, any_stage, any_access, later, any_access};
        VkDependencyInfo info = {VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1,
                                 .pMemoryBarriers = &barrier};
        PROMOTED(own, vkCmdPipelineBarrier2)(commands, &info);
    } else {
        VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, any_access, any_access};
        vkCmdPipelineBarrier(commands, any_stage, later, 0, 1, &barrier, 0, NULL, 0, NULL);
    }
}

static void prepare_target(const rig *own, VkCommandBuffer commands) {
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = any_access,
                                    .dstAccessMask = any_access,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = own->target.image,
                                    .subresourceRange = whole_target};
    vkCmdPipelineBarrier(commands, any_stage, any_stage, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static void begin_rendering(const rig *own, VkCommandBuffer commands, VkRenderingFlags flags) {
    VkRenderingAttachmentInfo colour = {
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = own->target.view,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    VkRenderingInfo info = {VK_STRUCTURE_TYPE_RENDERING_INFO,  .flags = flags,
                            .renderArea = target_area,         .layerCount = 1,
                            .viewMask = own->target.view_mask, .colorAttachmentCount = 1,
                            .pColorAttachments = &colour};
    PROMOTED(own, vkCmdBeginRendering)(commands, &info);
}

void rig_begin_pass(const rig *own, VkCommandBuffer commands, VkRenderingFlags flags) {
    if (!(flags & VK_RENDERING_RESUMING_BIT))
        prepare_target(own, commands);
    if (rig_has(own, "dynamic")) {
        begin_rendering(own, commands, flags);
        return;
    }
    VkClearValue black = {0};
    VkRenderPassBeginInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderPass = own->target.pass,
                                  .framebuffer = own->target.framebuffer,
                                  .renderArea = target_area,
                                  .clearValueCount = 1,
                                  .pClearValues = &black};
    VkSubpassBeginInfo subpass = {VK_STRUCTURE_TYPE_SUBPASS_BEGIN_INFO, NULL,
                                  flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT
                                      ? VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS
                                      : VK_SUBPASS_CONTENTS_INLINE};
    if (rig_has(own, "pass2"))
        PROMOTED(own, vkCmdBeginRenderPass2)(commands, &info, &subpass);
    else
        vkCmdBeginRenderPass(commands, &info, subpass.contents);
}

void rig_end_pass(const rig *own, VkCommandBuffer commands) {
    VkSubpassEndInfo subpass = {VK_STRUCTURE_TYPE_SUBPASS_END_INFO, NULL};
    if (rig_has(own, "dynamic"))
        PROMOTED(own, vkCmdEndRendering)(commands);
    else if (rig_has(own, "pass2"))
        PROMOTED(own, vkCmdEndRenderPass2)(commands, &subpass);
    else
        vkCmdEndRenderPass(commands);
}
