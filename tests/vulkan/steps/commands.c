/* Steps that add commands to the buffer that is being recorded. */
#include "state.h"

#include "cover_vert.h"
#include "tint_frag.h"
#include "work_comp.h"

static VkCommandBuffer commands(void) {
    return here()->recording.commands;
}

void barrier(void) {
    rig_barrier(here()->rig, commands());
    here()->recording.slot = 0;
}

STEP(barrier) {
    barrier();
}

static uint32_t take_slot(void) {
    return here()->recording.slot++ % RIG_SLOTS;
}

STEP(skip_slot) {
    take_slot();
}

static VkDeviceSize take_offset(void) {
    return (VkDeviceSize)take_slot() * RIG_SLOT_BYTES;
}

static size_t pipeline_place(const device_state *device, const char *name) {
    for (size_t place = 0; place < MAX_NAMED; place++)
        if (strcmp(device->pipelines[place].name.text, name) == 0)
            return place;
    return MAX_NAMED;
}

void bind_pipeline(const char *name, VkPipelineBindPoint point,
                   VkPipeline (*build)(const char *name)) {
    device_state *device = here()->device;
    pthread_mutex_lock(&device->mutex);
    size_t place = pipeline_place(device, name);
    if (place == MAX_NAMED) {
        place = pipeline_place(device, "");
        if (place == MAX_NAMED)
            rig_fail("too many pipelines");
        snprintf(device->pipelines[place].name.text, MAX_NAME, "%s", name);
        device->pipelines[place].handle = build(name);
        rig_name(device->rig, VK_OBJECT_TYPE_PIPELINE, device->pipelines[place].handle, name);
    }
    VkPipeline pipeline = device->pipelines[place].handle;
    pthread_mutex_unlock(&device->mutex);
    if (here()->recording.bound != pipeline)
        vkCmdBindPipeline(commands(), point, pipeline);
    here()->recording.bound = pipeline;
}

STEP(destroy_pipeline) {
    device_state *device = here()->device;
    size_t place = pipeline_place(device, self->argument);
    if (place == MAX_NAMED)
        rig_fail("there is no such pipeline");
    vkDestroyPipeline(device->rig->device, device->pipelines[place].handle, NULL);
    memset(&device->pipelines[place], 0, sizeof device->pipelines[place]);
}

/* The next work binds its pipeline even if that is bound already. */
STEP(rebind) {
    here()->recording.bound = VK_NULL_HANDLE;
}

static VkPipeline build_kernel(const char *name) {
    const rig *own = here()->rig;
    uint32_t seed = 0;
    for (const char *at = name; *at; at++)
        seed = seed * 31 + (unsigned char)*at;
    VkShaderModule module = RIG_MODULE(own, work_comp);
    VkPipeline pipeline = rig_compute_pipeline(own, module, "main", seed);
    vkDestroyShaderModule(own->device, module, NULL);
    return pipeline;
}

static void prepare_dispatch(const step *self) {
    const rig *own = here()->rig;
    bind_pipeline(word_at(self, 0).text, VK_PIPELINE_BIND_POINT_COMPUTE, build_kernel);
    vkCmdBindDescriptorSets(commands(), VK_PIPELINE_BIND_POINT_COMPUTE, own->layout, 0, 1,
                            &own->sets[take_slot()], 0, NULL);
}

/* dispatch:PIPELINE,AMOUNT. It may overlap what follows. */
STEP(dispatch) {
    prepare_dispatch(self);
    vkCmdDispatch(commands(), amount_at(self, 1), 1, 1);
}

/* A dispatch, and then a barrier. So are the next two. */
STEP(run) {
    step_dispatch(self);
    barrier();
}

STEP(run_base) {
    prepare_dispatch(self);
    vkCmdDispatchBase(commands(), 0, 0, 0, amount_at(self, 1), 1, 1);
    barrier();
}

/* All the indirect dispatches of a device have the amount of the last that was recorded. */
STEP(run_indirect) {
    const rig *own = here()->rig;
    VkDispatchIndirectCommand groups = {amount_at(self, 1), 1, 1};
    size_t offset = (size_t)RIG_SLOTS * RIG_SLOT_BYTES - sizeof groups;
    memcpy((char *)own->words + offset, &groups, sizeof groups);
    prepare_dispatch(self);
    vkCmdDispatchIndirect(commands(), own->buffer, offset);
    barrier();
}

/* This and the other transfers are followed by a barrier. The amount is in words. */
STEP(copy) {
    const rig *own = here()->rig;
    VkBufferCopy region = {.size = amount_at(self, 0) * sizeof *own->words};
    region.srcOffset = take_offset();
    region.dstOffset = take_offset();
    VkBufferCopy2 region2 = {VK_STRUCTURE_TYPE_BUFFER_COPY_2, NULL, region.srcOffset,
                             region.dstOffset, region.size};
    VkCopyBufferInfo2 info = {
        VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2, NULL, own->buffer, own->buffer, 1, &region2};
    if (rig_has(own, "sync2"))
        PROMOTED(own, vkCmdCopyBuffer2)(commands(), &info);
    else
        vkCmdCopyBuffer(commands(), own->buffer, own->buffer, 1, &region);
    barrier();
}

STEP(fill) {
    vkCmdFillBuffer(commands(), here()->rig->buffer, take_offset(), 16, amount_at(self, 0));
    barrier();
}

STEP(update) {
    uint32_t value = amount_at(self, 0);
    vkCmdUpdateBuffer(commands(), here()->rig->buffer, take_offset(), sizeof value, &value);
    barrier();
}

STEP(read_target) {
    const rig *own = here()->rig;
    VkBufferImageCopy region = {.bufferOffset = (VkDeviceSize)(RIG_SLOTS - 2) * RIG_SLOT_BYTES,
                                .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0,
                                                     own->target.view_mask ? RIG_VIEWS : 1},
                                .imageExtent = {RIG_TARGET_SIDE, RIG_TARGET_SIDE, 1}};
    vkCmdCopyImageToBuffer(commands(), own->target.image, VK_IMAGE_LAYOUT_GENERAL, own->buffer, 1,
                           &region);
    barrier();
}

/* Its arguments are any of `secondaries`, `suspend` and `resume`. A barrier follows the pass. */
STEP(render) {
    VkRenderingFlags flags = 0;
    if (strstr(self->argument, "secondaries"))
        flags |= VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT;
    if (strstr(self->argument, "suspend"))
        flags |= VK_RENDERING_SUSPENDING_BIT;
    if (strstr(self->argument, "resume"))
        flags |= VK_RENDERING_RESUMING_BIT;
    rig_begin_pass(here()->rig, commands(), flags);
    step_rebind(self); /* Multiview forgets what was bound. */
    run_steps(self->block);
    rig_end_pass(here()->rig, commands());
    if (!(flags & VK_RENDERING_SUSPENDING_BIT))
        barrier();
}

VkPipeline build_tinted(VkPipelineShaderStageCreateInfo first, const rig_geometry *geometry) {
    const rig *own = here()->rig;
    VkPipelineShaderStageCreateInfo stages[] = {
        first, rig_stage(VK_SHADER_STAGE_FRAGMENT_BIT, RIG_MODULE(own, tint_frag))};
    VkPipeline pipeline = rig_graphics_pipeline(own, stages, geometry);
    vkDestroyShaderModule(own->device, stages[0].module, NULL);
    vkDestroyShaderModule(own->device, stages[1].module, NULL);
    return pipeline;
}

static VkPipeline build_material(const char *name) {
    (void)name;
    return build_tinted(rig_stage(VK_SHADER_STAGE_VERTEX_BIT, RIG_MODULE(here()->rig, cover_vert)),
                        NULL);
}

/* draw:PIPELINE,AMOUNT */
STEP(draw) {
    bind_pipeline(word_at(self, 0).text, VK_PIPELINE_BIND_POINT_GRAPHICS, build_material);
    vkCmdDraw(commands(), 3, amount_at(self, 1), 0, 0);
}

STEP(push) {
    VkDebugUtilsLabelEXT label = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                  .pLabelName = self->argument};
    EXTENSION(here()->rig, vkCmdBeginDebugUtilsLabelEXT)(commands(), &label);
}

STEP(pop) {
    EXTENSION(here()->rig, vkCmdEndDebugUtilsLabelEXT)(commands());
}

STEP(label) {
    step_push(self);
    run_steps(self->block);
    step_pop(self);
}

/* The queue stops here until the step set_event. */
STEP(await_event) {
    vkCmdWaitEvents(commands(), 1, &here()->device->event, VK_PIPELINE_STAGE_HOST_BIT,
                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, NULL, 0, NULL, 0, NULL);
}

STEP(set_event) {
    CHECK(vkSetEvent(here()->rig->device, here()->device->event));
}

STEP(reset_event) {
    CHECK(vkResetEvent(here()->rig->device, here()->device->event));
}
