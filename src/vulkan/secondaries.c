/* The hook that executes secondary command buffers. */
#include "vulkan/commands.h"
#include "vulkan/effects.h"
#include "vulkan/hooks.h"
#include "vulkan/passes.h"
#include "vulkan/runs.h"

static void add_call(lap_vk_recorder *to, lap_vk_template *called) {
    lap_vk_template *template = to->template;
    lap_vk_mark call = {.type = LAP_VK_CALL, .called = called, .order = template->last_order};
    if (lap_vk_add_mark(to, call) < 0)
        return;
    lap_lock(&to->device->mutex);
    called->references++;
    lap_unlock(&to->device->mutex);
    template->calls = true;
    template->last_order = (lap_vk_order){0};
}

static void before_pass_contents(lap_vk_recorder *to, const lap_vk_recorder *secondary) {
    const lap_pass_clues *theirs = &secondary->pass.clues;
    add_call(to, secondary->template);
    if (lap_vk_is_metering(to))
        lap_vk_meter_contents(to, secondary->template);
    if (!theirs->first_pipeline)
        return;
    lap_clue_pipeline(&to->pass.clues, theirs->first_pipeline, &theirs->pipeline);
    lap_clue_work(&to->pass.clues);
    to->pass.clues.more_pipelines |= theirs->more_pipelines;
}

/* Gives a buffer that has no stamps one row, stamped as a pass is, which names the rows within it.
 * Returns false if it has none. */
static bool begin_row_around(lap_vk_recorder *to, const lap_vk_template *called) {
    lap_vk_stretch rows = {0};
    gpulap_kind kind = GPULAP_KIND_COPY;
    const lap_vk_mark *first = NULL, *last = NULL;
    for (size_t index = 0; index < called->marks.count; index++) {
        const lap_vk_mark *mark = &called->marks.items[index];
        if (mark->type != LAP_VK_ROW)
            continue;
        first = first ? first : mark;
        last = mark;
        if (kind != GPULAP_KIND_RENDER && mark->kind != GPULAP_KIND_COPY)
            kind = mark->kind;
        lap_vk_add_member(&rows, mark->name);
    }
    if (!first)
        return false;
    to->template->last_order = lap_vk_chain_orders(to->template->last_order, first->order);
    VkRenderingFlags flags = (first->resumes ? VK_RENDERING_RESUMING_BIT : 0) |
                             (last->suspends ? VK_RENDERING_SUSPENDING_BIT : 0);
    if (lap_vk_begin_pass(to, kind, first->stage, flags)) {
        lap_vk_mark *row = lap_vk_mark_at(to, to->pass.row);
        row->name = lap_vk_name_stretch(&rows, &to->device->frames.names);
        row->last_stage = last->last_stage;
        for (const lap_vk_mark *mark = first; mark <= last; mark++)
            if (mark->type == LAP_VK_ROW && mark->workload)
                lap_vk_add_to_tally(&to->meter->pass, lap_vk_workload_of(called, mark));
    }
    return true;
}

static void execute_outside_pass(lap_vk_recorder *to, VkCommandBuffer handle) {
    const lap_vk_recorder *secondary = lap_vk_recorded(to->device, handle);
    lap_vk_end_run(to);
    lap_vk_leave_suspended(to);
    bool enclosed = secondary && secondary->template->timed_by_caller &&
                    begin_row_around(to, secondary->template);
    if (secondary)
        add_call(to, secondary->template);
    to->device->next.CmdExecuteCommands(to->handle, 1, &handle);
    if (enclosed)
        lap_vk_end_pass(to);
    to->follows_work = false;
}

static void on_CmdExecuteCommands(VkCommandBuffer handle, uint32_t count,
                                  const VkCommandBuffer *secondaries) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_vk_recorder *to = lap_vk_recorder_of(device, handle);
    for (uint32_t index = 0; to && device->outputs && index < count; index++)
        lap_vk_note_secondary(to, lap_vk_recorded(device, secondaries[index]));
    if (to && !to->pass.open) {
        for (uint32_t index = 0; index < count; index++)
            execute_outside_pass(to, secondaries[index]);
        return;
    }
    for (uint32_t index = 0; to && index < count; index++) {
        const lap_vk_recorder *secondary = lap_vk_recorded(device, secondaries[index]);
        if (secondary)
            before_pass_contents(to, secondary);
    }
    device->next.CmdExecuteCommands(handle, count, secondaries);
}

const lap_vk_hook lap_vk_secondary_hooks[] = {LAP_VK_HOOK(CmdExecuteCommands), {0}};
