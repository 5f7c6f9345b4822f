/* Steps that record, reset and free command buffers. Each is for the current queue's family. */
#include "state.h"

static uint32_t family(void) {
    return here()->rig->queues[here()->queue].family;
}

static VkCommandBuffer allocate(VkCommandBufferLevel level) {
    const rig *own = here()->rig;
    VkCommandPool *pool = &here()->pools[family()];
    VkCommandPoolCreateInfo pool_info = {
        VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family(),
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT |
                 (rig_has(own, "protected") ? VK_COMMAND_POOL_CREATE_PROTECTED_BIT : 0)};
    if (!*pool)
        CHECK(vkCreateCommandPool(own->device, &pool_info, NULL, pool));
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, *pool,
                                        level, 1};
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(own->device, &info, &commands));
    return commands;
}

static void record(VkCommandBuffer commands, VkCommandBufferUsageFlags usage, const step *block) {
    const rig *own = here()->rig;
    const VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
    VkCommandBufferInheritanceRenderingInfo rendering = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
        .viewMask = own->target.view_mask, .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &format, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkCommandBufferInheritanceInfo inherited = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    if (usage & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT && rig_has(own, "dynamic"))
        inherited.pNext = &rendering;
    else if (usage & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT)
        inherited.renderPass = own->target.pass;
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL, usage,
                                     &inherited};
    CHECK(vkBeginCommandBuffer(commands, &info));
    recording outer = here()->recording;
    here()->recording = (recording){.commands = commands};
    run_steps(block);
    here()->recording = outer;
    CHECK(vkEndCommandBuffer(commands));
}

VkCommandBuffer record_for_one_submit(const step *block) {
    VkCommandBuffer commands = allocate(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    record(commands, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT, block);
    return commands;
}

static named_buffer *look_up(const char *name) {
    for (named_buffer *buffer = here()->buffers; buffer < here()->buffers + MAX_NAMED; buffer++)
        if (strcmp(buffer->name.text, name) == 0)
            return buffer;
    return NULL;
}

static named_buffer *must_look_up(const char *name) {
    named_buffer *buffer = look_up(name);
    if (!buffer)
        rig_fail("there is no such command buffer");
    return buffer;
}

VkCommandBuffer find_buffer(const char *name) {
    return must_look_up(name)->handle;
}

/* The arguments are a name, and then `once` or `shared` for those usages. A buffer that has the
 * name already is recorded afresh. */
static void record_named(const step *self, VkCommandBufferLevel level,
                         VkCommandBufferUsageFlags usage) {
    named_buffer *buffer = look_up(word_at(self, 0).text);
    if (!buffer) {
        buffer = must_look_up("");
        *buffer = (named_buffer){word_at(self, 0), allocate(level), family()};
    }
    if (strcmp(word_at(self, 1).text, "once") == 0)
        usage |= VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
    if (strcmp(word_at(self, 1).text, "shared") == 0)
        usage |= VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
    record(buffer->handle, usage, self->block);
}

STEP(primary) {
    record_named(self, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0);
}

STEP(secondary) {
    record_named(self, VK_COMMAND_BUFFER_LEVEL_SECONDARY, 0);
}

/* A secondary buffer that continues a render pass. */
STEP(continuation) {
    record_named(self, VK_COMMAND_BUFFER_LEVEL_SECONDARY,
                 VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT);
}

STEP(execute) {
    VkCommandBuffer buffers[MAX_NAMED];
    int count = 0;
    for (; *word_at(self, count).text; count++)
        buffers[count] = find_buffer(word_at(self, count).text);
    vkCmdExecuteCommands(here()->recording.commands, count, buffers);
    here()->recording.bound = VK_NULL_HANDLE;
}

STEP(reset) {
    CHECK(vkResetCommandBuffer(find_buffer(self->argument), 0));
}

STEP(free) {
    named_buffer *buffer = must_look_up(self->argument);
    vkFreeCommandBuffers(here()->rig->device, here()->pools[buffer->family], 1, &buffer->handle);
    *buffer = (named_buffer){0};
}

STEP(reset_pool) {
    CHECK(vkResetCommandPool(here()->rig->device, here()->pools[family()], 0));
}
