/* Steps that run gather.comp, with its descriptors given in each of Vulkan's ways. What they make
 * lasts until the program exits. */
#include "state.h"

#include "gather_comp.h"

#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum {
    DESCRIPTORS = 4
};

static const VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

static struct {
    VkDescriptorSetLayout set_layouts[2];
    VkPipelineLayout layout;
    VkDescriptorUpdateTemplate template;
    VkDescriptorPool pool;
    VkDescriptorSet sets[3]; /* The third is for copying from. */
    VkDescriptorBufferInfo ranges[DESCRIPTORS];
    const char *way;
} kit;

static bool by(const char *way) {
    return strstr(kit.way, way);
}

static void make_layouts(VkDevice device) {
    const VkShaderStageFlags stage = VK_SHADER_STAGE_COMPUTE_BIT;
    const VkDescriptorSetLayoutBinding first[] = {
        {3, storage, 1, stage, NULL}, {0, storage, 1, stage, NULL}, {2, storage, 2, stage, NULL}};
    const VkDescriptorSetLayoutBinding second = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 1,
                                                 stage, NULL};
    const VkDescriptorSetLayoutCreateInfo sets[] = {
        {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL,
         by("push") ? VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR : 0, COUNT(first),
         first},
        {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, 1, &second}};
    for (size_t index = 0; index < COUNT(sets); index++)
        CHECK(vkCreateDescriptorSetLayout(device, &sets[index], NULL, &kit.set_layouts[index]));
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 2, .pSetLayouts = kit.set_layouts};
    CHECK(vkCreatePipelineLayout(device, &layout, NULL, &kit.layout));
}

static void make_template(VkDevice device) {
    const size_t each = sizeof *kit.ranges;
    const VkDescriptorUpdateTemplateEntry entries[] = {{0, 0, 1, storage, 0, each},
                                                       {2, 0, 2, storage, each, each},
                                                       {3, 0, 1, storage, 3 * each, each}};
    VkDescriptorUpdateTemplateCreateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
        .descriptorUpdateEntryCount = COUNT(entries),
        .pDescriptorUpdateEntries = entries,
        .templateType = by("push") ? VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR
                                   : VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET,
        .descriptorSetLayout = kit.set_layouts[0],
        .pipelineBindPoint = VK_PIPELINE_BIND_POINT_COMPUTE,
        .pipelineLayout = kit.layout};
    CHECK(vkCreateDescriptorUpdateTemplate(device, &info, NULL, &kit.template));
}

static VkWriteDescriptorSet write_to(VkDescriptorSet set, uint32_t binding, uint32_t count,
                                     const VkDescriptorBufferInfo *ranges) {
    return (VkWriteDescriptorSet){VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = set,
                                  .dstBinding = binding,
                                  .descriptorCount = count,
                                  .descriptorType = storage,
                                  .pBufferInfo = ranges};
}

/* Empties the pool, and fills new sets. */
STEP(write_sets) {
    const rig *own = here()->rig;
    CHECK(vkResetDescriptorPool(own->device, kit.pool, 0));
    for (size_t index = 0; index < COUNT(kit.sets); index++) {
        VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                            kit.pool, 1, &kit.set_layouts[index % 2]};
        if (index == 1 || !by("push"))
            CHECK(vkAllocateDescriptorSets(own->device, &info, &kit.sets[index]));
    }
    VkDescriptorSet written = kit.sets[by("copy") ? 2 : 0];
    VkDescriptorBufferInfo moving = {own->buffer, 0, 32};
    /* The last runs on from one binding into the next. */
    VkWriteDescriptorSet writes[] = {write_to(kit.sets[1], 0, 1, &moving),
                                     write_to(written, 0, 1, kit.ranges),
                                     write_to(written, 2, 3, kit.ranges + 1)};
    writes[0].descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
    vkUpdateDescriptorSets(own->device, by("push") || by("template") ? 1 : 3, writes, 0, NULL);
    const VkCopyDescriptorSet copies[] = {
        {VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, NULL, written, 0, 0, kit.sets[0], 0, 0, 1},
        {VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, NULL, written, 2, 0, kit.sets[0], 2, 0, 2}};
    if (by("copy"))
        vkUpdateDescriptorSets(own->device, 0, NULL, COUNT(copies), copies);
    if (by("template") && !by("push"))
        vkUpdateDescriptorSetWithTemplate(own->device, written, kit.template, kit.ranges);
}

/* descriptors:WAY, which is write, copy, template, push or push_template. With `twice` in it, the
 * two terms are one range. */
STEP(descriptors) {
    const rig *own = here()->rig;
    const VkDeviceSize end = (VkDeviceSize)RIG_SLOTS * RIG_SLOT_BYTES;
    kit.way = self->argument;
    kit.ranges[0] = (VkDescriptorBufferInfo){own->buffer, 0, 256};
    kit.ranges[1] = (VkDescriptorBufferInfo){own->buffer, by("twice") ? end - 64 : 1024, 64};
    kit.ranges[2] = (VkDescriptorBufferInfo){own->buffer, end - 64, VK_WHOLE_SIZE};
    kit.ranges[3] = (VkDescriptorBufferInfo){own->buffer, 4096, 4096};
    make_layouts(own->device);
    if (by("template"))
        make_template(own->device);
    const VkDescriptorPoolSize sizes[] = {{storage, 2 * DESCRIPTORS},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 1}};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = COUNT(kit.sets), .poolSizeCount = COUNT(sizes),
                                       .pPoolSizes = sizes};
    CHECK(vkCreateDescriptorPool(own->device, &pool, NULL, &kit.pool));
    step_write_sets(self);
}

static VkPipeline build_from(const uint32_t *code, size_t bytes) {
    const rig *own = here()->rig;
    const struct constants {
        uint32_t width;
        float scale;
        int32_t shift;
        VkBool32 adds;
    } values = {16, 0.1F, -3, true};
    /* The shader has no constant 9. */
    const VkSpecializationMapEntry entries[] = {{4, offsetof(struct constants, adds), 4},
                                                {1, offsetof(struct constants, width), 4},
                                                {2, offsetof(struct constants, scale), 4},
                                                {3, offsetof(struct constants, shift), 4},
                                                {9, 0, 4}};
    VkSpecializationInfo constants = {COUNT(entries), entries, sizeof values, &values};
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = rig_stage(VK_SHADER_STAGE_COMPUTE_BIT, rig_module(own, code, bytes)),
        .layout = kit.layout};
    info.stage.pSpecializationInfo = &constants;
    VkPipeline made;
    CHECK(vkCreateComputePipelines(own->device, VK_NULL_HANDLE, 1, &info, NULL, &made));
    vkDestroyShaderModule(own->device, info.stage.module, NULL);
    return made;
}

static VkPipeline build(const char *name) {
    (void)name;
    return build_from(gather_comp, sizeof gather_comp);
}

static void dispatch(uint32_t x, uint32_t y) {
    const rig *own = here()->rig;
    VkCommandBuffer commands = here()->recording.commands;
    const VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE;
    const uint32_t offset = 512, first = by("push");
    const VkWriteDescriptorSet writes[] = {write_to(VK_NULL_HANDLE, 0, 1, kit.ranges),
                                           write_to(VK_NULL_HANDLE, 2, 2, kit.ranges + 1)};
    if (by("push_template")) {
        PFN_vkCmdPushDescriptorSetWithTemplateKHR push =
            EXTENSION(own, vkCmdPushDescriptorSetWithTemplateKHR);
        push(commands, kit.template, kit.layout, 0, kit.ranges);
    } else if (by("push")) {
        PFN_vkCmdPushDescriptorSetKHR push = EXTENSION(own, vkCmdPushDescriptorSetKHR);
        push(commands, point, kit.layout, 0, COUNT(writes), writes);
    }
    vkCmdBindDescriptorSets(commands, point, kit.layout, first, 2 - first, kit.sets + first, 1,
                            &offset);
    vkCmdDispatch(commands, x, y, 1);
    barrier();
}

/* gather:X,Y, and then a barrier. */
STEP(gather) {
    bind_pipeline("gather", VK_PIPELINE_BIND_POINT_COMPUTE, build);
    dispatch(amount_at(self, 0), amount_at(self, 1));
}

/* respelt:OLD,NEW[,WORD]... dispatches the shader with another opcode in place of one, and these
 * words after each result. That stands in for extensions that only the mock can take. */
STEP(respelt) {
    const size_t header = 5, result = 2;
    uint32_t code[2 * COUNT(gather_comp)];
    size_t count = header;
    memcpy(code, gather_comp, header * sizeof *code);
    for (size_t at = header; at < COUNT(gather_comp); at += gather_comp[at] >> 16) {
        size_t first = count;
        bool changes = (gather_comp[at] & 0xffff) == amount_at(self, 0);
        for (size_t index = 0; index < gather_comp[at] >> 16; index++) {
            code[count++] = gather_comp[at + index];
            for (int place = 2; changes && index == result && *word_at(self, place).text; place++)
                code[count++] = amount_at(self, place);
        }
        if (changes)
            code[first] = (uint32_t)(count - first) << 16 | amount_at(self, 1);
    }
    vkCmdBindPipeline(here()->recording.commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      build_from(code, count * sizeof *code));
    dispatch(1, 1);
}

/* Of the word that holds the shader's 2.0. */
static size_t place_of_factor(void) {
    const uint32_t two = 0x40000000, constant = 4 << 16 | 43;
    for (size_t at = 3; at < COUNT(gather_comp); at++)
        if (gather_comp[at] == two && gather_comp[at - 3] == constant)
            return at;
    rig_fail("the shader has no such constant");
}

static VkPipeline novelties[MAX_IN_FLIGHT];
static size_t novelty_count;

/* Dispatches a pipeline whose code and name were never seen before. */
STEP(novelty) {
    static uint32_t made;
    uint32_t code[COUNT(gather_comp)];
    memcpy(code, gather_comp, sizeof code);
    code[place_of_factor()] += ++made;
    VkPipeline pipeline = novelties[novelty_count++] = build_from(code, sizeof code);
    rig_name(here()->rig, VK_OBJECT_TYPE_PIPELINE, pipeline, unique_name("kernel").text);
    vkCmdBindPipeline(here()->recording.commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    here()->recording.bound = pipeline;
    dispatch(1, 1);
}

STEP(drop_novelties) {
    while (novelty_count > 0)
        vkDestroyPipeline(here()->rig->device, novelties[--novelty_count], NULL);
}
