#include "inspector/work.h"

#include "inspector/inspector.h"

/* Where the public struct has each quantity. */
static const size_t places[LAP_QUANTITY_COUNT] = {
#define PLACE(member) offsetof(gpulap_scope_work, member)
    PLACE(dispatches), PLACE(workgroups),   PLACE(invocations),  PLACE(draws),
    PLACE(vertices),   PLACE(instances),    PLACE(triangles),    PLACE(indirect_calls),
    PLACE(pixels),     PLACE(buffer_bytes), PLACE(texture_bytes)};

static size_t count_attachments(const lap_entry *setup) {
    size_t count = 0;
    while (setup && count < setup->part_count && setup->parts[count]->kind == LAP_ENTRY_ATTACHMENT)
        count++;
    return count;
}

static bool have_same_attachments(const lap_entry *setup, const lap_entry *other) {
    if (setup == other)
        return true;
    size_t count = count_attachments(setup);
    if (count != count_attachments(other))
        return false;
    while (count > 0 && setup->parts[count - 1] == other->parts[count - 1])
        count--;
    return count == 0;
}

static void vote(lap_row_work *work, const lap_entry *setup, size_t window) {
    if (work->votes == 0)
        work->usual_setup = setup;
    if (!have_same_attachments(setup, work->usual_setup))
        work->votes--;
    else if (window == 0 || work->votes <= window / 2)
        work->votes++;
}

static bool note_pipeline(lap_row_work *work, const gpulap_allocator *allocator,
                          lap_seen_pipeline seen) {
    size_t at = 0, count = work->pipelines.count;
    for (size_t end = count; at < end;) {
        size_t middle = (at + end) / 2;
        if (work->pipelines.items[middle].entry->number < seen.entry->number)
            at = middle + 1;
        else
            end = middle;
    }
    if (at == count || work->pipelines.items[at].entry != seen.entry) {
        if (count == LAP_MAX_ROW_PIPELINES || !LAP_RESERVE(allocator, work->pipelines, count + 1))
            return false;
        work->pipelines.count++;
        memmove(work->pipelines.items + at + 1, work->pipelines.items + at,
                (count - at) * sizeof seen);
    }
    work->pipelines.items[at] = seen;
    return true;
}

/* Notes that the latest setup's pipelines ran in the latest frame. */
static void note_pipelines(lap_row_work *work, const gpulap_allocator *allocator) {
    const lap_entry *setup = work->latest_setup;
    bool listed = setup && !setup->incomplete;
    for (size_t index = 0; setup && index < setup->part_count; index++)
        if (setup->parts[index]->kind == LAP_ENTRY_PIPELINE)
            listed &= note_pipeline(work, allocator,
                                    (lap_seen_pipeline){setup->parts[index], work->latest_frame});
    if (setup && !listed) {
        work->incomplete = true;
        work->incomplete_frame = work->latest_frame;
    }
}

void lap_add_row_work(lap_row_work **made, lap_sampling *sampling, uint64_t frame,
                      const lap_workload *call) {
    if (!*made && !(*made = lap_allocate(sampling->allocator, sizeof **made))) {
        sampling->out_of_memory = true;
        return;
    }
    lap_row_work *work = *made;
    for (lap_quantity quantity = 0; quantity < LAP_QUANTITY_COUNT; quantity++)
        lap_amounts_add(&work->amounts[quantity], sampling,
                        lap_is_known(call, quantity) ? (double)(int64_t)call->amounts[quantity]
                                                     : LAP_UNKNOWN_AMOUNT);
    vote(work, call->setup, sampling->window);
    bool changed = call->setup != work->latest_setup;
    if (changed)
        note_pipelines(work, sampling->allocator);
    work->latest_setup = call->setup;
    work->latest_frame = frame;
    if (changed)
        note_pipelines(work, sampling->allocator);
    if (!call->setup && (call->amounts[LAP_DISPATCHES] || call->amounts[LAP_DRAWS])) {
        work->incomplete = true;
        work->incomplete_frame = frame;
    }
}

void lap_merge_row_work(lap_row_work *work, lap_sampling *sampling, lap_row_work *other) {
    for (lap_quantity quantity = 0; quantity < LAP_QUANTITY_COUNT; quantity++)
        lap_amounts_append(&work->amounts[quantity], sampling, &other->amounts[quantity]);
    for (uint64_t turn = 0; turn < other->votes; turn++)
        vote(work, other->usual_setup, sampling->window);
    note_pipelines(work, sampling->allocator);
    note_pipelines(other, sampling->allocator);
    for (size_t index = 0; index < other->pipelines.count; index++)
        work->incomplete |=
            !note_pipeline(work, sampling->allocator, other->pipelines.items[index]);
    work->incomplete |= other->incomplete;
    work->incomplete_frame = LAP_MAX(work->incomplete_frame, other->incomplete_frame);
    if (other->latest_frame >= work->latest_frame) {
        work->latest_setup = other->latest_setup;
        work->latest_frame = other->latest_frame;
    }
}

void lap_free_row_work(lap_row_work *work, const gpulap_allocator *allocator) {
    if (!work)
        return;
    for (lap_quantity quantity = 0; quantity < LAP_QUANTITY_COUNT; quantity++)
        lap_free(allocator, work->amounts[quantity].earlier.items);
    lap_free(allocator, work->pipelines.items);
    lap_free(allocator, work);
}

int64_t lap_median_amount(const lap_scope_work *work, lap_quantity quantity) {
    return *(const int64_t *)((const char *)&work->view + places[quantity]);
}

const lap_entry *lap_sole_kernel(const lap_scope_work *work) {
    return work && work->pipeline_count == 1 && !work->incomplete && work->view.draws == 0 &&
                   work->view.dispatches > 0
               ? work->pipelines[0]
               : NULL;
}

void lap_take_new_shaders(lap_entry_set *set, const lap_scope_work *work,
                          void (*take)(void *user, const lap_entry *shader), void *user) {
    for (size_t pipeline = 0; work && pipeline < work->pipeline_count; pipeline++)
        for (size_t stage = 0; stage < work->pipelines[pipeline]->part_count; stage++) {
            const lap_entry *shader = lap_shader_of(work->pipelines[pipeline]->parts[stage]);
            if (shader && !lap_has_entry(set, shader)) {
                lap_put_entry_in_set(set, shader);
                take(user, shader);
            }
        }
}

static char folded(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter);
}

bool lap_mentions(const char *text, const char *name) {
    for (; *text; text++) {
        size_t same = 0;
        while (name[same] && folded(name[same]) == folded(text[same]))
            same++;
        if (!name[same])
            return true;
    }
    return false;
}

/* Engines put the stage first, as in "fragment_Bloom", or give only that or the entry point. */
const char *lap_shader_name_in_stage(const lap_entry *stage) {
    const lap_entry *shader = lap_shader_of(stage);
    if (!shader || strcmp(shader->name, stage->name) == 0)
        return "";
    size_t length = strlen(stage->type);
    if (strncmp(shader->name, stage->type, length) != 0 || !strchr(":_", shader->name[length]))
        return shader->name;
    return shader->name + length + (shader->name[length] != '\0');
}

const char *lap_shader_name_in(const lap_entry *pipeline) {
    const char *name = "";
    /* A vertex stage is often shared, and speaks for a pipeline only when it is alone. */
    for (size_t stage = 0; stage < pipeline->part_count; stage++)
        if (stage == 0 || strcmp(pipeline->parts[stage]->type, "fragment") == 0)
            name = lap_shader_name_in_stage(pipeline->parts[stage]);
    return name;
}

const char *lap_shader_name_of(const gpulap_scope_summary *scope) {
    const lap_scope_work *work = lap_work_of(scope);
    const char *name = NULL;
    for (size_t index = 0; work && !work->incomplete && index < work->pipeline_count; index++) {
        const char *own = lap_shader_name_in(work->pipelines[index]);
        if (name && strcmp(name, own) != 0)
            return NULL;
        name = own;
    }
    return name && *name && !lap_mentions(scope->name, name) ? name : NULL;
}

bool lap_begin_scope_works(lap_inspector *inspector) {
    const gpulap_allocator *allocator = inspector->sampling.allocator;
    lap_scope_works *works = &inspector->summary->works;
    size_t rows = 0, pipelines = 0;
    for (size_t index = 0; index < inspector->rows.count; index++) {
        lap_row_work *work = inspector->rows.items[index].work;
        if (!work)
            continue;
        note_pipelines(work, allocator);
        rows++;
        pipelines += work->pipelines.count;
    }
    works->list.count = works->pipelines.count = 0;
    return LAP_RESERVE(allocator, works->list, rows) &&
           LAP_RESERVE(allocator, works->pipelines, pipelines);
}

/* A row that has left the window keeps what it had then, as its times do. */
static bool is_recent(const lap_row_work *row, uint64_t frame, size_t window) {
    return window == 0 || row->latest_frame - frame < window;
}

static void list_pipelines(lap_scope_works *works, const lap_row_work *row, size_t window,
                           lap_scope_work *work) {
    size_t first = works->pipelines.count;
    for (size_t index = 0; index < row->pipelines.count; index++)
        if (is_recent(row, row->pipelines.items[index].frame, window))
            works->pipelines.items[works->pipelines.count++] = row->pipelines.items[index].entry;
    work->pipeline_count = works->pipelines.count - first;
    work->pipelines = work->pipeline_count ? works->pipelines.items + first : NULL;
    work->incomplete = row->incomplete && is_recent(row, row->incomplete_frame, window);
}

static void find_workgroup_size(lap_scope_work *work) {
    bool alike = work->pipeline_count > 0 && !work->incomplete;
    size_t bytes = sizeof work->view.workgroup_size;
    for (size_t index = 1; alike && index < work->pipeline_count; index++)
        alike = memcmp(work->pipelines[index]->size, work->pipelines[0]->size, bytes) == 0;
    if (alike)
        memcpy(work->view.workgroup_size, work->pipelines[0]->size, bytes);
}

lap_scope_work *lap_summarise_work(lap_inspector *inspector, const lap_row_work *row,
                                   gpulap_scope_summary *scope) {
    if (!row)
        return NULL;
    lap_scope_works *works = &inspector->summary->works;
    lap_scope_work *work = &works->list.items[works->list.count++];
    *work = (lap_scope_work){.attachment_count = count_attachments(row->usual_setup)};
    work->attachments = work->attachment_count ? row->usual_setup->parts : NULL;
    for (lap_quantity quantity = 0; quantity < LAP_QUANTITY_COUNT; quantity++) {
        lap_usual_amount usual =
            lap_usual_amount_of(&row->amounts[quantity], &inspector->sampling, scope->calls);
        *(int64_t *)((char *)&work->view + places[quantity]) = usual.median;
        work->steady |= usual.steady ? LAP_BIT(quantity) : 0;
        work->view.varies |= usual.median != GPULAP_NO_COUNT && !usual.steady;
    }
    list_pipelines(works, row, inspector->sampling.window, work);
    find_workgroup_size(work);
    scope->work = &work->view;
    return work;
}
