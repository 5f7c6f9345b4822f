/* Usage: vulkan_edited OPTIONS
 * Three times, it computes 256 floats or draws a picture, reads the result back, and prints a part
 * of that. The options are the rig's, and these:
 *
 *     stripped     the kernel's module has no source
 *     mixed        the kernel writes structures of floats and integers
 *     identified   it first asks for the pipeline by its module's identifier, on the mock
 *     inline       the module is in its stage's chain; the rig needs `libraries`
 *     objects      the kernel is a shader object
 *     addresses    the kernel writes through a device address; the rig needs `chain12`
 *     secondary    the work is in a secondary buffer
 *     staged       the result is copied to a buffer that is mapped only after the wait
 *     stamped      timestamps are copied there too
 *     held         each submit waits for a semaphore that the host signals later
 *     drawn        it draws, and copies the picture to a buffer or, if `linear`, to an image
 *     unread       the kernel's result is overwritten before it is read */
#include "../names/shader_object.h"
#include "cover_vert.h"
#include "mixed_comp.h"
#include "pointed_comp.h"
#include "ramp_comp.h"
#include "rig.h"
#include "shade_frag.h"
#include "stripped_comp.h"

#include <stdio.h>
#include <string.h>

enum {
    VALUES = 256,
    RESULT_BYTES = VALUES * sizeof(float),
    SHOWN = 10
};

static rig *own;
static VkBuffer staging;
static VkImage linear;
static VkDeviceMemory staging_memory;
static VkQueryPool stamps;
static VkPipeline pipeline;
static void *object;

static void allocate_staging(VkMemoryRequirements needs) {
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    /* Lavapipe has one type of memory. */
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 rig_has(own, "addresses") ? &flags : NULL, needs.size, 0};
    CHECK(vkAllocateMemory(own->device, &info, NULL, &staging_memory));
}

static void make_staging_buffer(void) {
    bool addresses = rig_has(own, "addresses");
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 1 << 16,
                               .usage =
                                   VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                   (addresses ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0)};
    CHECK(vkCreateBuffer(own->device, &info, NULL, &staging));
    rig_name(own, VK_OBJECT_TYPE_BUFFER, staging, "staging");
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(own->device, staging, &needs);
    allocate_staging(needs);
    CHECK(vkBindBufferMemory(own->device, staging, staging_memory, 0));
    if (addresses) {
        VkDeviceAddress address = vkGetBufferDeviceAddress(
            own->device, &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                                      .buffer = staging});
        memcpy(own->words, &address, sizeof address);
    }
}

static void make_linear_image(void) {
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = VK_FORMAT_R8G8B8A8_UNORM,
                              .extent = {RIG_TARGET_SIDE, RIG_TARGET_SIDE, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .tiling = VK_IMAGE_TILING_LINEAR,
                              .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    CHECK(vkCreateImage(own->device, &info, NULL, &linear));
    rig_name(own, VK_OBJECT_TYPE_IMAGE, linear, "screenshot");
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(own->device, linear, &needs);
    allocate_staging(needs);
    CHECK(vkBindImageMemory(own->device, linear, staging_memory, 0));
}

static bool build_by_identifier(void) {
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT identifier = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT, NULL, 4,
        (const uint8_t *)"ramp"};
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, NULL,
                                        VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT,
                                        rig_stage(VK_SHADER_STAGE_COMPUTE_BIT, NULL),
                                        .layout = own->layout};
    info.stage.pNext = &identifier;
    return vkCreateComputePipelines(own->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline) !=
           VK_PIPELINE_COMPILE_REQUIRED;
}

static void build_kernel(const uint32_t *code, size_t bytes) {
    if (rig_has(own, "identified") && build_by_identifier())
        return;
    if (rig_has(own, "objects")) {
        shader_object_info info = {SHADER_OBJECT_INFO_TYPE,
                                   .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                   .code_type = SHADER_OBJECT_SPIRV,
                                   .code_size = bytes,
                                   .code = code,
                                   .name = "main",
                                   .layout_and_constants = {1, (uintptr_t)&own->set_layout}};
        CHECK(((shader_object_maker *)rig_function(own, "vkCreateShadersEXT", ""))(
            own->device, 1, &info, NULL, &object));
        return;
    }
    VkShaderModuleCreateInfo chained = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = bytes, .pCode = code};
    VkShaderModule module = rig_has(own, "inline") ? NULL : rig_module(own, code, bytes);
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = rig_stage(VK_SHADER_STAGE_COMPUTE_BIT, module),
                                        .layout = own->layout};
    info.stage.pNext = module ? NULL : &chained;
    CHECK(vkCreateComputePipelines(own->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    rig_name(own, VK_OBJECT_TYPE_PIPELINE, pipeline, "ramp");
    vkDestroyShaderModule(own->device, module, NULL);
}

static void build(void) {
    if (rig_has(own, "drawn")) {
        VkPipelineShaderStageCreateInfo stages[] = {
            rig_stage(VK_SHADER_STAGE_VERTEX_BIT, RIG_MODULE(own, cover_vert)),
            rig_stage(VK_SHADER_STAGE_FRAGMENT_BIT, RIG_MODULE(own, shade_frag))};
        pipeline = rig_graphics_pipeline(own, stages, NULL);
        vkDestroyShaderModule(own->device, stages[0].module, NULL);
        vkDestroyShaderModule(own->device, stages[1].module, NULL);
    } else if (rig_has(own, "addresses")) {
        build_kernel(pointed_comp, sizeof pointed_comp);
    } else if (rig_has(own, "mixed")) {
        build_kernel(mixed_comp, sizeof mixed_comp);
    } else if (rig_has(own, "stripped")) {
        build_kernel(stripped_comp, sizeof stripped_comp);
    } else {
        build_kernel(ramp_comp, sizeof ramp_comp);
    }
}

static VkCommandBuffer begin(VkCommandPool pool, VkCommandBufferLevel level) {
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, pool,
                                        level, 1};
    VkCommandBufferInheritanceInfo inherited = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(own->device, &info, &commands));
    CHECK(vkBeginCommandBuffer(
        commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                              .pInheritanceInfo = &inherited}));
    return commands;
}

static void compute(VkCommandBuffer commands) {
    const VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE;
    if (object)
        ((shader_object_binder *)rig_function(own, "vkCmdBindShadersEXT", ""))(
            commands, 1, &(VkShaderStageFlagBits){VK_SHADER_STAGE_COMPUTE_BIT}, &object);
    else
        vkCmdBindPipeline(commands, point, pipeline);
    vkCmdBindDescriptorSets(commands, point, own->layout, 0, 1, own->sets, 0, NULL);
    vkCmdDispatch(commands, VALUES / 32, 1, 1);
    rig_barrier(own, commands);
    if (rig_has(own, "unread")) {
        vkCmdFillBuffer(commands, own->buffer, 0, RIG_SLOT_BYTES, 1);
        rig_barrier(own, commands);
    }
    if (rig_has(own, "staged"))
        vkCmdCopyBuffer(commands, own->buffer, staging, 1, &(VkBufferCopy){.size = RESULT_BYTES});
    if (stamps) {
        vkCmdResetQueryPool(commands, stamps, 0, 1);
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, stamps, 0);
        rig_barrier(own, commands);
        vkCmdCopyQueryPoolResults(commands, stamps, 0, 1, staging, RESULT_BYTES - sizeof(uint64_t),
                                  0, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    }
}

static void draw(VkCommandBuffer commands) {
    const VkImageSubresourceLayers color = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkExtent3D size = {RIG_TARGET_SIDE, RIG_TARGET_SIDE, 1};
    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    rig_begin_pass(own, commands, 0);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, 3, 1, 0, 0);
    rig_end_pass(own, commands);
    rig_barrier(own, commands);
    if (!linear) {
        vkCmdCopyImageToBuffer(commands, own->target.image, general, staging, 1,
                               &(VkBufferImageCopy){.bufferRowLength = 64,
                                                    .imageSubresource = color,
                                                    .imageExtent = size});
        return;
    }
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = general, .image = linear,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    vkCmdCopyImage(
        commands, own->target.image, general, linear, general, 1,
        &(VkImageCopy){.srcSubresource = color, .dstSubresource = color, .extent = size});
}

static VkCommandBuffer record(VkCommandPool pool) {
    VkCommandBuffer commands = begin(pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    rig_barrier(own, commands);
    if (rig_has(own, "secondary")) {
        VkCommandBuffer called = begin(pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
        compute(called);
        CHECK(vkEndCommandBuffer(called));
        vkCmdExecuteCommands(commands, 1, &called);
    } else {
        (rig_has(own, "drawn") ? draw : compute)(commands);
    }
    rig_barrier(own, commands);
    CHECK(vkEndCommandBuffer(commands));
    return commands;
}

static void run(VkCommandBuffer commands, VkSemaphore gate, uint64_t round) {
    VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            .waitSemaphoreValueCount = 1,
                                            .pWaitSemaphoreValues = &round};
    VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo info = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 1, &gate, &stage, 1, &commands, 0, NULL};
    VkSemaphoreSignalInfo signal = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, gate, round};
    if (!rig_has(own, "held"))
        CHECK(vkSignalSemaphore(own->device, &signal));
    CHECK(vkQueueSubmit(own->queues->handle, 1, &info, VK_NULL_HANDLE));
    if (rig_has(own, "held"))
        CHECK(vkSignalSemaphore(own->device, &signal));
    CHECK(vkQueueWaitIdle(own->queues->handle));
}

/* As programs do that upload their next input there, it leaves the result spoilt. */
static void show(void) {
    bool drawn = rig_has(own, "drawn");
    bool staged = drawn || rig_has(own, "staged") || rig_has(own, "addresses");
    void *result = own->words;
    if (staged)
        CHECK(vkMapMemory(own->device, staging_memory, 0, VK_WHOLE_SIZE, 0, &result));
    printf("%g\n",
           drawn ? (float)((uint8_t *)result)[sizeof(uint32_t) * SHOWN] : ((float *)result)[SHOWN]);
    memset(result, 0, RESULT_BYTES);
    if (staged)
        vkUnmapMemory(own->device, staging_memory);
}

int main(int argc, char **argv) {
    own = rig_open(argc > 1 ? argv[1] : "");
    rig_name(own, VK_OBJECT_TYPE_BUFFER, own->buffer, "values");
    /* Only what is staged can then be read. */
    if (rig_has(own, "staged"))
        vkUnmapMemory(own->device, own->memory);
    (rig_has(own, "linear") ? make_linear_image : make_staging_buffer)();
    build();
    VkQueryPoolCreateInfo queries = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 1};
    if (rig_has(own, "stamped"))
        CHECK(vkCreateQueryPool(own->device, &queries, NULL, &stamps));
    VkCommandPool pool;
    CHECK(vkCreateCommandPool(
        own->device,
        &(VkCommandPoolCreateInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}, NULL,
        &pool));
    VkSemaphoreTypeCreateInfo timeline = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                          .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphore gate;
    CHECK(vkCreateSemaphore(
        own->device,
        &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline, 0}, NULL,
        &gate));
    VkCommandBuffer commands = record(pool);
    for (uint64_t round = 1; round <= 3; round++) {
        run(commands, gate, round);
        show();
    }
    vkDestroySemaphore(own->device, gate, NULL);
    vkDestroyCommandPool(own->device, pool, NULL);
    vkDestroyQueryPool(own->device, stamps, NULL);
    vkDestroyPipeline(own->device, pipeline, NULL);
    if (object)
        ((void (*)(VkDevice, void *, const void *))rig_function(own, "vkDestroyShaderEXT", ""))(
            own->device, object, NULL);
    vkDestroyBuffer(own->device, staging, NULL);
    vkDestroyImage(own->device, linear, NULL);
    vkFreeMemory(own->device, staging_memory, NULL);
    rig_close(own);
}
