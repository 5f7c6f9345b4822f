#include "vulkan/runs.h"

#include <string.h>

enum {
    /* At a barrier, it is not yet known whether a run goes on. It is stamped there as if it ended,
     * until it has gone on this often. Its last stamp then follows its last barrier. */
    STAMPED_BARRIERS = 2
};

static bool shows_dispatches(const lap_vk_recorder *to) {
    return to->detail == GPULAP_DETAIL_DISPATCHES && lap_vk_is_marking(to);
}

/* Whether more of its one pipeline, after a barrier, would join it. */
static bool may_go_on(const lap_vk_run *run) {
    return run->stretch.count == 1 && !run->at_label && !run->spans_labels;
}

static void end_lone_member(lap_vk_recorder *to) {
    lap_vk_mark *member = lap_vk_mark_at(to, to->run.lone_member);
    if (member)
        member->end = to->run.end;
    to->run.lone_member = -1;
}

/* It lasts until the run changes. `room` holds it if need be. */
static const lap_workload *total_of_run(const lap_vk_recorder *to, lap_workload *room) {
    lap_catalog *catalog = &to->device->frames.catalog;
    const lap_workload *latest = lap_vk_total_of(&to->meter->latest, catalog);
    if (!to->run.has_earlier)
        return latest;
    *room = to->meter->earlier;
    lap_vk_join_workloads(room, latest, catalog);
    return room;
}

/* NULL for one that the stretch has no room to name. */
static lap_vk_member *member_named(const lap_vk_recorder *to, const char *name) {
    for (uint32_t index = 0; index < to->run.stretch.count; index++)
        if (to->meter->members[index].name == name)
            return &to->meter->members[index];
    return NULL;
}

static void add_to_stretch(lap_vk_recorder *to, const lap_vk_work *work) {
    lap_vk_stretch *stretch = &to->run.stretch;
    lap_vk_member *members = to->meter->members;
    uint32_t known = stretch->count;
    const char *only = stretch->members[0];
    lap_vk_add_member(stretch, work->name);
    lap_workload room;
    if (known == 1 && stretch->count == 2)
        members[0] = (lap_vk_member){only, *total_of_run(to, &room)};
    if (stretch->count > known) {
        members[known] = (lap_vk_member){work->name, *work->workload};
    } else if (known > 1) {
        lap_vk_member *member = member_named(to, work->name);
        if (member)
            lap_vk_join_workloads(&member->work, work->workload, &to->device->frames.catalog);
    }
    lap_vk_add_to_tally(&to->meter->latest, work->workload);
}

void lap_vk_end_run(lap_vk_recorder *to) {
    lap_vk_run *run = &to->run;
    if (!run->open)
        return;
    run->open = false;
    if (run->end == LAP_VK_NO_SLOT)
        run->end = lap_vk_stamp_here(to, LAP_VK_AFTER_ALL);
    end_lone_member(to);
    lap_vk_mark *row = lap_vk_mark_at(to, run->row);
    if (!row)
        return;
    row->end = run->end;
    row->name = lap_vk_name_stretch(&run->stretch, &to->device->frames.names);
    lap_workload room;
    lap_vk_give_workload(to, run->row, total_of_run(to, &room));
    if (run->stretch.count == 1 || shows_dispatches(to))
        return;
    for (uint32_t index = 0; index < run->stretch.count; index++) {
        const lap_vk_member *member = member_named(to, run->stretch.members[index]);
        int32_t mark = lap_vk_add_member_mark(to, GPULAP_KIND_DISPATCHES, member->name,
                                              GPULAP_REASON_CONCURRENT);
        lap_vk_give_workload(to, mark, &member->work);
    }
}

/* Whether a barrier before the next work holds back a stamp at the top. */
static bool is_held_at_top(const lap_vk_recorder *to, lap_vk_stage next) {
    return to->device->features.barriers_hold_top && to->stage == LAP_VK_COMPUTE &&
           next == LAP_VK_COMPUTE;
}

/* Where no barrier is known to come first, the stamp is taken at the top. Whether the work then
 * overlapped what came before shows in its ticks. Returns the stamp. */
static uint32_t begin_run(lap_vk_recorder *to, lap_vk_work work, bool ordered) {
    lap_vk_stamp_place place =
        !ordered || is_held_at_top(to, work.stage) ? LAP_VK_AT_TOP : LAP_VK_AFTER_ALL;
    uint32_t begin = LAP_VK_NO_SLOT;
    /* One stamp then ends the open run and begins this one. */
    if (ordered && to->run.open && to->run.end == LAP_VK_NO_SLOT)
        begin = to->run.end = lap_vk_stamp_here(to, place);
    lap_vk_end_run(to);
    if (to->detail == GPULAP_DETAIL_LAPS)
        begin = LAP_VK_NO_SLOT;
    else if (begin == LAP_VK_NO_SLOT)
        begin = lap_vk_stamp_here(to, place);
    to->run = (lap_vk_run){.open = true,
                           .row = lap_vk_add_row(to, lap_vk_kind_of(work.stage), work.stage),
                           .stretch = {{work.name}, 1, false},
                           .stretch_begin = LAP_VK_NO_SLOT,
                           .lone_member = -1};
    lap_vk_start_tally(&to->meter->latest, work.workload);
    lap_vk_mark *row = lap_vk_mark_at(to, to->run.row);
    if (row) {
        row->begin = begin;
        row->at_top = !ordered && begin != LAP_VK_NO_SLOT;
    }
    return begin;
}

/* Other work joins the run's last stretch, which so becomes a row of its own. */
static void split_run(lap_vk_recorder *to) {
    lap_vk_run *run = &to->run;
    int32_t added = lap_vk_add_row(to, lap_vk_kind_of(to->stage), to->stage);
    if (added < 0 || run->row < 0)
        return;
    lap_vk_give_workload(to, run->row, &to->meter->earlier);
    run->has_earlier = false;
    lap_vk_mark *marks = to->template->marks.items, row = marks[added];
    marks[run->row].name = run->stretch.members[0];
    marks[run->row].end = row.begin = run->stretch_begin;
    row.order.holds[to->stage] = (uint8_t)(1U << to->stage);
    memmove(marks + run->stretch_mark + 1, marks + run->stretch_mark,
            ((size_t)added - run->stretch_mark) * sizeof *marks);
    marks[run->stretch_mark] = row;
    run->row = (int32_t)run->stretch_mark;
    run->label_mark++;
    run->stretch_begin = LAP_VK_NO_SLOT;
}

/* The row then stands outside those labels. */
static void span_labels(lap_vk_recorder *to) {
    lap_vk_run *run = &to->run;
    for (size_t index = run->label_mark; index < to->template->marks.count; index++)
        to->template->marks.items[index].shared = true;
    lap_vk_mark *row = lap_vk_mark_at(to, run->row);
    if (row)
        row->labels_left = (uint32_t)-run->least;
    run->at_label = false;
    run->spans_labels = true;
}

static void join_stretch(lap_vk_recorder *to, lap_vk_work work) {
    lap_vk_run *run = &to->run;
    lap_vk_mark *member = lap_vk_mark_at(to, run->lone_member);
    if (member && member->source != GPULAP_SOURCE_NONE) {
        member->source = GPULAP_SOURCE_NONE;
        member->reason = GPULAP_REASON_CONCURRENT;
    }
    run->lone_member = -1;
    bool differs = run->at_label || work.name != run->stretch.members[0];
    bool mixes = differs && run->barriers > 0 && run->stretch.count == 1 && !run->spans_labels;
    /* The stretch is a pass of its own, even if no stamp is there to make it a row. */
    to->template->contents.own_passes += mixes && run->counted;
    if (differs && run->stretch_begin != LAP_VK_NO_SLOT)
        split_run(to);
    else if (mixes && lap_vk_is_stamping(to))
        to->device->mixes_runs = true;
    if (run->at_label)
        span_labels(to);
    add_to_stretch(to, &work);
}

static void pass_barrier(lap_vk_recorder *to, const lap_workload *next) {
    lap_vk_run *run = &to->run;
    end_lone_member(to);
    lap_workload room;
    to->meter->earlier = *total_of_run(to, &room);
    lap_vk_start_tally(&to->meter->latest, next);
    run->has_earlier = true;
    run->barriers++;
    run->stretch_begin = run->end;
    run->stretch_mark = to->template->marks.count;
}

static void add_dispatch(lap_vk_recorder *to, lap_vk_work work, bool alone, uint32_t begin) {
    const char *name = lap_frames_name_dispatch(&to->device->frames, work.name, work.workgroups);
    int32_t index = lap_vk_add_member_mark(to, GPULAP_KIND_DISPATCHES, name,
                                           alone ? to->unstamped : GPULAP_REASON_CONCURRENT);
    lap_vk_give_workload(to, index, work.workload);
    if (index < 0 || !alone)
        return;
    to->run.lone_member = index;
    lap_vk_mark_at(to, index)->begin =
        begin != LAP_VK_NO_SLOT ? begin : lap_vk_stamp_here(to, LAP_VK_AFTER_ALL);
}

void lap_vk_before_work(lap_vk_recorder *to, lap_vk_work work) {
    lap_vk_run *run = &to->run;
    lap_vk_template *template = to->template;
    bool ordered =
        to->follows_work && lap_vk_is_ordered(template->last_order, to->stage, work.stage);
    bool alike = may_go_on(run) && run->stretch.members[0] == work.name;
    bool begins = !run->open || work.stage != to->stage || (ordered && !alike);
    uint32_t begin = LAP_VK_NO_SLOT;
    if (begins)
        begin = begin_run(to, work, ordered);
    else if (ordered)
        pass_barrier(to, work.workload);
    else
        join_stretch(to, work);
    if (!run->counted && !work.internal && work.stage != LAP_VK_TRANSFER) {
        run->counted = true;
        template->contents.own_passes++;
    }
    if (work.is_dispatch && shows_dispatches(to))
        add_dispatch(to, work, begins || ordered, begin);
    template->last_order = (lap_vk_order){0};
    run->end = LAP_VK_NO_SLOT;
    to->follows_work = true;
    to->stage = work.stage;
}

/* Whether the run's end is stamped before a barrier, or else after it, when the next work shows
 * that it has ended. */
static bool stamps_first(const lap_vk_recorder *to, bool has_images) {
    const lap_vk_run *run = &to->run;
    if (shows_dispatches(to) || (to->device->mixes_runs && may_go_on(run)))
        return true;
    /* Changing an image's layout can take long, and belongs to the next lap. */
    if (to->detail == GPULAP_DETAIL_LAPS && !has_images && is_held_at_top(to, LAP_VK_COMPUTE))
        return false;
    return run->barriers < STAMPED_BARRIERS || !may_go_on(run);
}

void lap_vk_before_barrier(lap_vk_recorder *to, lap_vk_order order, bool has_images) {
    lap_vk_run *run = &to->run;
    to->template->last_order = lap_vk_chain_orders(to->template->last_order, order);
    if (run->open && run->end == LAP_VK_NO_SLOT && to->template->last_order.holds[to->stage] &&
        stamps_first(to, has_images))
        run->end = lap_vk_stamp_here(to, LAP_VK_AFTER_ALL);
}

void lap_vk_before_label(lap_vk_recorder *to, bool opens) {
    lap_vk_run *run = &to->run;
    if (!run->at_label)
        run->label_mark = to->template->marks.count;
    run->at_label = true;
    run->depth += opens ? 1 : -1;
    run->least = LAP_MIN(run->least, run->depth);
}
