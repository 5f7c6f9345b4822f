#include "compare/shaders.h"

#include "inspector/inspector.h"

#include <stdlib.h>
#include <string.h>

/* A recording's catalog ends with its digestion. NULL if the evidence's has no room. */
static const lap_entry *copy_entry(lap_evidence *evidence, const lap_entry *entry) {
    const lap_entry *parts[LAP_MAX_ENTRY_PARTS];
    lap_entry copy = *entry;
    copy.parts = parts;
    for (size_t index = 0; index < entry->part_count; index++)
        if (!(parts[index] = copy_entry(evidence, entry->parts[index])))
            return NULL;
    if (entry->kind == LAP_ENTRY_SHADER && !evidence->keeps_source)
        copy.code = NULL;
    return lap_catalog_add(&evidence->catalog, &copy);
}

static bool is_full(const lap_evidence *evidence) {
    return evidence->catalog.count == LAP_MAX_ENTRIES;
}

bool lap_keep_pipelines(lap_evidence *evidence, const lap_row *row, lap_sample *sample) {
    size_t count = row->work ? row->work->pipelines.count : 0;
    if (!LAP_RESERVE(&lap_heap, evidence->pipelines, evidence->pipelines.count + count))
        return false;
    if (sample->pipeline_count == 0)
        sample->first_pipeline = evidence->pipelines.count;
    for (size_t index = 0; index < count; index++) {
        const lap_entry *copy = copy_entry(evidence, row->work->pipelines.items[index].entry);
        if (!copy) {
            sample->pipeline_count = 0;
            return is_full(evidence);
        }
        evidence->pipelines.items[evidence->pipelines.count++] = copy;
        sample->pipeline_count++;
    }
    return true;
}

static const lap_sample *first_sample(const lap_side *side, uint32_t scope) {
    const lap_sample *sample = NULL;
    for (size_t run = 0; !sample && run < side->runs.count; run++)
        sample = lap_sample_in(&side->runs.items[run], scope);
    return sample;
}

bool lap_knows_pipelines(const lap_side *side, uint32_t scope) {
    const lap_sample *sample = first_sample(side, scope);
    return sample && sample->pipeline_count > 0;
}

typedef LAP_ARRAY(lap_used_stage) stages;

static bool holds(const stages *list, const lap_entry *stage) {
    for (size_t index = 0; index < list->count; index++)
        if (list->items[index].stage->id == stage->id)
            return true;
    return false;
}

/* Each once, however many pipelines share it. */
static bool list_stages(const lap_evidence *evidence, const lap_sample *sample, stages *list) {
    for (size_t index = 0; sample && index < sample->pipeline_count; index++) {
        const lap_entry *pipeline = evidence->pipelines.items[sample->first_pipeline + index];
        for (size_t part = 0; part < pipeline->part_count; part++) {
            const lap_entry *stage = pipeline->parts[part];
            if (!lap_shader_of(stage) || holds(list, stage))
                continue;
            if (!LAP_RESERVE(&lap_heap, *list, list->count + 1))
                return false;
            list->items[list->count++] = (lap_used_stage){pipeline, stage};
        }
    }
    return true;
}

/* What two stages of one type may have in common, from the surest sign that they are one. */
typedef enum likeness {
    ALL,
    SHADER_AND_PIPELINE_NAME,
    SHADER,
    PIPELINE_NAME,
    SHADER_NAME,
    TYPE_ALONE,
    LIKENESSES
} likeness;

static bool are_alike(lap_used_stage one, lap_used_stage other, likeness by) {
    if (!one.stage || !other.stage || strcmp(one.stage->type, other.stage->type) != 0)
        return false;
    const lap_entry *first = lap_shader_of(one.stage), *second = lap_shader_of(other.stage);
    switch (by) {
    case ALL:
        return one.stage->id == other.stage->id;
    case SHADER_AND_PIPELINE_NAME:
        return are_alike(one, other, SHADER) && are_alike(one, other, PIPELINE_NAME);
    case SHADER:
        return lap_original_id(first) == lap_original_id(second);
    case PIPELINE_NAME:
        return strcmp(lap_stem_of(one.pipeline->name).text,
                      lap_stem_of(other.pipeline->name).text) == 0;
    case SHADER_NAME:
        return *first->name && strcmp(first->name, second->name) == 0;
    default:
        return true;
    }
}

/* Gives the first of them too. */
static size_t count_alike(const stages *list, lap_used_stage like, likeness by,
                          lap_used_stage **first) {
    size_t count = 0;
    for (size_t index = list->count; index-- > 0;)
        if (are_alike(list->items[index], like, by)) {
            *first = &list->items[index];
            count++;
        }
    return count;
}

/* Stages that are alike pair off in the order of their creation, but only if each side has as many:
 * otherwise the pairs would be a guess. A stage that is paired is cleared. */
static void pair_off(stages *before, stages *after, likeness by, lap_stage_changes *changes) {
    for (size_t index = 0; index < after->count; index++) {
        lap_used_stage *new = &after->items[index], *old = NULL, *first;
        size_t count = count_alike(before, *new, by, &old);
        if (!old || count != count_alike(after, *new, by, &first))
            continue;
        if (by != ALL)
            changes->items[changes->count++] = (lap_stage_change){*old, *new};
        *old = *new = (lap_used_stage){0};
    }
}

bool lap_find_stage_changes(const lap_evidence *evidence, const lap_side *before, uint32_t former,
                            const lap_side *after, uint32_t scope, lap_stage_changes *changes) {
    stages old = {0}, new = {0};
    bool found = list_stages(evidence, first_sample(before, former), &old) &&
                 list_stages(evidence, first_sample(after, scope), &new) &&
                 LAP_RESERVE(&lap_heap, *changes, changes->count + old.count + new.count);
    for (likeness by = ALL; found && by < LIKENESSES; by++)
        pair_off(&old, &new, by, changes);
    for (size_t index = 0; found && index < new.count; index++)
        if (new.items[index].stage)
            changes->items[changes->count++] = (lap_stage_change){.after = new.items[index]};
    for (size_t index = 0; found && index < old.count; index++)
        if (old.items[index].stage)
            changes->items[changes->count++] = (lap_stage_change){.before = old.items[index]};
    free(old.items);
    free(new.items);
    return found;
}
