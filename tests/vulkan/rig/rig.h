/* A small Vulkan program's equipment: a device, a buffer, a target and pipelines. Any failure ends
 * the program with a line on standard output that begins "error". */
#ifndef TEST_RIG_H
#define TEST_RIG_H

#include <stdbool.h>
#include <vulkan/vulkan.h>

enum {
    RIG_MAX_QUEUES = 8,
    RIG_SLOTS = 16, /* Parts of the buffer. Work on different ones needs no barrier between. */
    RIG_SLOT_BYTES = 8192,
    RIG_TARGET_SIDE = 16,
    RIG_VIEWS = 2
};

/* Tries again once if memory ran out, as it does on purpose in the mock driver. A lost device is
 * printed, and is no failure. */
#define CHECK(call) (void)(rig_accepts((call), #call, true) || rig_accepts((call), #call, false))
bool rig_accepts(VkResult result, const char *call, bool may_retry);
_Noreturn void rig_fail(const char *what);

/* A device function that the loader does not export, or one of core that has a KHR alias. */
#define EXTENSION(rig, name) ((PFN_##name)rig_function(rig, #name, ""))
#define PROMOTED(rig, name) ((PFN_##name)rig_function(rig, #name, rig_has(rig, "khr") ? "KHR" : ""))

typedef struct rig_queue {
    VkQueue handle;
    uint32_t family;
} rig_queue;

typedef struct rig_target {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    uint32_t view_mask;
} rig_target;

typedef struct rig {
    const char *options;
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    rig_queue queues[RIG_MAX_QUEUES]; /* Every queue of every family, in order. */
    uint32_t queue_count;

    VkBuffer buffer;
    VkDeviceMemory memory;
    uint32_t *words; /* The buffer, mapped. It starts as zeros. */
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool set_pool;
    VkDescriptorSet sets[RIG_SLOTS]; /* Each has its slot as a storage buffer, at binding 0. */
    VkPipelineLayout layout;
    rig_target target;
} rig;

/* `options` must outlive the rig. It lists any of these, with commas between:
 *
 *     1.0, 1.1, 1.2   that version of Vulkan and not 1.3. The first two have no timeline semaphores
 *     khr             Vulkan 1.1, with the extensions that later became core
 *     chain12         features are asked for in VkPhysicalDeviceVulkan12Features
 *     chain_reset     the chain has VkPhysicalDeviceHostQueryResetFeatures, switched off
 *     host_reset      that feature is on, in whichever structure has it
 *     one_queue       only the first queue of each family
 *     unnamed         no VK_EXT_debug_utils
 *     sync2           submits, barriers and stamps of synchronization2
 *     dynamic, pass2  dynamic rendering, or vkCmdBeginRenderPass2
 *     multiview       the target has two views
 *     extras          pushed descriptors and multi-draws, on lavapipe
 *     libraries, objects   graphics pipeline libraries, or shader objects
 *     addresses       buffers' device addresses, with chain12
 *     naming          other ways to build and name pipelines, on the mock
 *     ggml                             it gives ggml's name as its own
 *     present, rays, mesh, protected   those extensions or features, which only the mock has */
rig *rig_open(const char *options);
void rig_close(rig *closing);
bool rig_has(const rig *own, const char *option);
bool rig_has_timelines(const rig *own);
PFN_vkVoidFunction rig_function(const rig *own, const char *name, const char *suffix);

/* Does nothing to a rig that is unnamed. */
void rig_name(const rig *own, VkObjectType type, const void *handle, const char *name);

/* `code` is an array from a header that gpulap_test_shaders made. */
#define RIG_MODULE(rig, code) rig_module(rig, code, sizeof(code))
VkShaderModule rig_module(const rig *own, const uint32_t *code, size_t bytes);
VkPipelineShaderStageCreateInfo rig_stage(VkShaderStageFlagBits stage, VkShaderModule module);

typedef struct rig_geometry {
    VkPipelineVertexInputStateCreateInfo input;
    VkPipelineInputAssemblyStateCreateInfo assembly;
    VkPipelineDynamicStateCreateInfo dynamic;
} rig_geometry;

/* Both use the rig's layout. The caller destroys them. `constant` specialises constant 0. Without
 * a geometry, draws are lists of triangles and read no buffer. */
VkPipeline rig_compute_pipeline(const rig *own, VkShaderModule module, const char *entry,
                                uint32_t constant);
VkPipeline rig_graphics_pipeline(const rig *own, const VkPipelineShaderStageCreateInfo stages[2],
                                 const rig_geometry *geometry);

/* Later commands, and the host, see all that earlier ones wrote. */
void rig_barrier(const rig *own, VkCommandBuffer commands);

/* Clears the target. `flags` are those of dynamic rendering; a render pass heeds only the one for
 * secondary buffers. Unless it resumes a pass, a barrier comes first. */
void rig_begin_pass(const rig *own, VkCommandBuffer commands, VkRenderingFlags flags);
void rig_end_pass(const rig *own, VkCommandBuffer commands);

/* For rig_open and rig_close. */
void rig_make_resources(rig *own);
void rig_destroy_resources(rig *own);

#endif
