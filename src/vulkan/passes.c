#include "vulkan/passes.h"

#include "vulkan/attachments.h"
#include "vulkan/commands.h"
#include "vulkan/effects.h"
#include "vulkan/hooks.h"
#include "vulkan/internal_shaders.h"
#include "vulkan/runs.h"

static bool stamps_draws(const lap_vk_recorder *to) {
    return to->detail == GPULAP_DETAIL_DISPATCHES && lap_vk_is_marking(to);
}

static void end_row(lap_vk_recorder *to, uint32_t end) {
    lap_vk_pass *pass = &to->pass;
    lap_vk_mark *row = lap_vk_mark_at(to, pass->row);
    pass->has_row = false;
    if (!row)
        return;
    row->end = end;
    row->suspends = pass->suspends;
    /* One that has a name already stands for a secondary buffer, which counts its own passes. */
    bool encloses = row->name != NULL;
    if (!encloses)
        row->name = lap_vk_name_pass(to->device, &pass->clues, &pass->target);
    /* WebGPU's own clears and blits have none of the program's pixels. */
    bool internal =
        !encloses && lap_vk_is_internal(row->name) && !to->meter->pass.work.amounts[LAP_DRAWS];
    to->template->contents.own_passes += !encloses && !internal && !row->resumes;
    lap_workload work = {0};
    if (!internal)
        work = *lap_vk_total_of(&to->meter->pass, &to->device->frames.catalog);
    lap_vk_give_workload(to, pass->row, &work);
    row->cpu_ns = lap_frames_elapsed(&to->device->frames) - row->cpu_begin_ns;
}

void lap_vk_leave_suspended(lap_vk_recorder *to) {
    if (to->pass.has_row && !to->pass.open)
        end_row(to, LAP_VK_NO_SLOT);
}

/* Nothing may come between the parts of a pass, so one that resumes has no first stamp. */
bool lap_vk_begin_pass(lap_vk_recorder *to, gpulap_kind kind, lap_vk_stage stage,
                       VkRenderingFlags flags) {
    lap_vk_pass *pass = &to->pass;
    lap_vk_template *template = to->template;
    bool resumes = flags & VK_RENDERING_RESUMING_BIT;
    pass->open = true;
    pass->suspends = flags & VK_RENDERING_SUSPENDING_BIT;
    if (resumes && pass->has_row)
        return false;
    lap_vk_decide(to);
    lap_vk_end_run(to);
    pass->has_row = true;
    pass->clues = (lap_pass_clues){0};
    lap_vk_empty_pass(to->meter);
    pass->row = lap_vk_add_row(to, kind, stage);
    template->contents.counts.passes -= resumes;
    template->last_order = (lap_vk_order){0};
    to->follows_work = true;
    to->stage = LAP_VK_RENDER;
    lap_vk_mark *row = lap_vk_mark_at(to, pass->row);
    if (!row)
        return false;
    row->resumes = resumes;
    row->cpu_begin_ns = lap_frames_elapsed(&to->device->frames);
    if (resumes || row->source != GPULAP_SOURCE_ENCODER_STAMPS)
        return true;
    /* Its draws can have only the slots that are reset before it. */
    if (stamps_draws(to) && template->resets_itself)
        lap_vk_start_chunk(to->device, to->handle, template);
    row->at_top = stage != LAP_VK_RENDER;
    row->begin = lap_vk_stamp_here(to, row->at_top ? LAP_VK_AT_TOP : LAP_VK_AFTER_ALL);
    return true;
}

void lap_vk_end_pass(lap_vk_recorder *to) {
    if (!to || !to->pass.has_row)
        return;
    to->pass.open = false;
    if (!to->pass.suspends)
        end_row(to, lap_vk_stamp_here(to, LAP_VK_AFTER_ALL));
}

void lap_vk_continue_pass(lap_vk_recorder *to, const VkCommandBufferInheritanceInfo *inherited) {
    const VkCommandBufferInheritanceRenderingInfo *rendering = lap_vk_chained(
        inherited->pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
    to->pass.open = true;
    lap_vk_empty_pass(to->meter);
    to->pass.multiview = inherited->renderPass
                             ? lap_vk_is_multiview(to->device, inherited->renderPass)
                             : !rendering || rendering->viewMask != 0;
}

int32_t lap_vk_before_draws(lap_vk_recorder *to, const lap_vk_draws *draws) {
    lap_vk_decide(to);
    if (!lap_vk_is_metering(to))
        return -1;
    if (to->device->outputs)
        lap_vk_note_draws(to, draws);
    const lap_vk_pipeline *pipeline =
        lap_vk_use_pipeline(to->device, to->bound[LAP_VK_FOR_DRAWS]).row;
    lap_workload work = lap_vk_meter_draws(to, draws);
    lap_work_counts *counts = &to->template->contents.counts;
    counts->draws += pipeline->internal ? 0 : draws->count;
    counts->uncounted_draws += !lap_is_known(&work, LAP_DRAWS);
    lap_clue_pipeline(&to->pass.clues, pipeline, &pipeline->guess);
    lap_clue_work(&to->pass.clues);
    if (!stamps_draws(to))
        return -1;
    gpulap_reason unstamped = to->pass.multiview ? GPULAP_REASON_NO_IN_PASS_STAMPS : to->unstamped;
    int32_t member = lap_vk_add_member_mark(to, GPULAP_KIND_DRAWS, pipeline->name, unstamped);
    lap_vk_give_workload(to, member, &work);
    if (member < 0 || unstamped != GPULAP_MEASURED)
        return -1;
    lap_vk_mark_at(to, member)->begin = lap_vk_stamp_here(to, LAP_VK_IN_PASS);
    return member;
}

void lap_vk_after_draws(lap_vk_recorder *to, int32_t member) {
    lap_vk_mark_at(to, member)->end = lap_vk_stamp_here(to, LAP_VK_IN_PASS);
}

static void before_render_pass(lap_vk_device *device, VkCommandBuffer commands,
                               const VkRenderPassBeginInfo *begin) {
    lap_vk_recorder *to = lap_vk_recorder_of(device, commands);
    if (to && device->outputs)
        lap_vk_note_render_pass(to, begin);
    if (!to || !lap_vk_begin_pass(to, GPULAP_KIND_RENDER, LAP_VK_RENDER, 0))
        return;
    to->pass.target = lap_vk_target_of_pass(device, begin, &to->meter->pass);
    to->pass.multiview = stamps_draws(to) && lap_vk_is_multiview(device, begin->renderPass);
}

static void on_CmdBeginRenderPass(VkCommandBuffer commands, const VkRenderPassBeginInfo *begin,
                                  VkSubpassContents contents) {
    lap_vk_device *device = lap_vk_device_of(commands);
    before_render_pass(device, commands, begin);
    device->next.CmdBeginRenderPass(commands, begin, contents);
}

static void on_CmdBeginRenderPass2(VkCommandBuffer commands, const VkRenderPassBeginInfo *begin,
                                   const VkSubpassBeginInfo *subpass) {
    lap_vk_device *device = lap_vk_device_of(commands);
    before_render_pass(device, commands, begin);
    device->next.CmdBeginRenderPass2(commands, begin, subpass);
}

static void on_CmdBeginRendering(VkCommandBuffer commands, const VkRenderingInfo *rendering) {
    lap_vk_device *device = lap_vk_device_of(commands);
    lap_vk_recorder *to = lap_vk_recorder_of(device, commands);
    if (to && device->outputs)
        lap_vk_note_rendering(to, rendering);
    if (to && lap_vk_begin_pass(to, GPULAP_KIND_RENDER, LAP_VK_RENDER, rendering->flags)) {
        to->pass.target = lap_vk_target_of_rendering(device, rendering, &to->meter->pass);
        /* The part that began the pass has its attachments and pixels. */
        if (rendering->flags & VK_RENDERING_RESUMING_BIT)
            lap_vk_empty_pass(to->meter);
        to->pass.multiview = rendering->viewMask != 0;
    }
    device->next.CmdBeginRendering(commands, rendering);
}

static void on_CmdEndRenderPass(VkCommandBuffer commands) {
    lap_vk_device *device = lap_vk_device_of(commands);
    device->next.CmdEndRenderPass(commands);
    lap_vk_end_pass(lap_vk_recorder_of(device, commands));
}

static void on_CmdEndRenderPass2(VkCommandBuffer commands, const VkSubpassEndInfo *subpass) {
    lap_vk_device *device = lap_vk_device_of(commands);
    device->next.CmdEndRenderPass2(commands, subpass);
    lap_vk_end_pass(lap_vk_recorder_of(device, commands));
}

static void on_CmdEndRendering(VkCommandBuffer commands) {
    lap_vk_device *device = lap_vk_device_of(commands);
    device->next.CmdEndRendering(commands);
    lap_vk_end_pass(lap_vk_recorder_of(device, commands));
}

static void on_CmdEndRendering2(VkCommandBuffer commands, const void *end) {
    lap_vk_device *device = lap_vk_device_of(commands);
    device->next.CmdEndRendering2(commands, end);
    lap_vk_end_pass(lap_vk_recorder_of(device, commands));
}

const lap_vk_hook lap_vk_pass_hooks[] = {
    LAP_VK_HOOK(CmdBeginRenderPass),   LAP_VK_HOOK(CmdBeginRenderPass2),
    LAP_VK_HOOK(CmdBeginRendering),    LAP_VK_HOOK(CmdEndRenderPass),
    LAP_VK_HOOK(CmdEndRenderPass2),    LAP_VK_HOOK(CmdEndRendering),
    LAP_VK_NEW_HOOK(CmdEndRendering2), {0}};
