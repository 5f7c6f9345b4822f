#include "compare/traits.h"

#include "base/hash.h"
#include "inspector/inspector.h"
#include "timeline/sort.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool note_pipeline(lap_trait_notes *notes, const lap_entry *pipeline) {
    if (!LAP_RESERVE(&lap_heap, notes->shaders, notes->shaders.count + pipeline->part_count) ||
        !LAP_RESERVE(&lap_heap, notes->overrides, notes->overrides.count + pipeline->part_count))
        return false;
    notes->lacks_pipelines |= pipeline->part_count == 0;
    for (size_t index = 0; index < pipeline->part_count; index++) {
        const lap_entry *stage = pipeline->parts[index], *shader = lap_shader_of(stage);
        notes->lacks_pipelines |= !shader;
        notes->shaders.items[notes->shaders.count++] =
            lap_hash_text(stage->name) ^ (shader ? shader->id : 0);
        notes->overrides.items[notes->overrides.count++] = lap_hash_text(stage->code);
    }
    notes->workgroups_differ |=
        notes->workgroup_size &&
        memcmp(notes->workgroup_size, pipeline->size, sizeof pipeline->size) != 0;
    notes->workgroup_size = pipeline->size;
    const char *name = lap_shader_name_in(pipeline);
    notes->shader_name = notes->shader_name && strcmp(notes->shader_name, name) != 0 ? "" : name;
    return true;
}

bool lap_note_traits(lap_trait_notes *notes, const lap_row *row) {
    lap_target_size size = row->identity.usual_size;
    size_t used = strlen(notes->sizes);
    if (size.width)
        snprintf(notes->sizes + used, sizeof notes->sizes - used, "%s%" PRIu32 "x%" PRIu32,
                 used ? " + " : "", size.width, size.height);
    notes->lacks_pipelines |= !row->work || row->work->incomplete;
    for (size_t index = 0; row->work && index < row->work->pipelines.count; index++)
        if (!note_pipeline(notes, row->work->pipelines.items[index].entry))
            return false;
    return true;
}

static bool is_less(const void *first, const void *second) {
    return *(const uint64_t *)first < *(const uint64_t *)second;
}

/* Whatever their order, and however often each comes. Baselines hold it, so it must never change.
 */
static lap_spelt_id hash_set(uint64_t *hashes, size_t count) {
    uint64_t all = LAP_EMPTY_HASH;
    lap_sort(hashes, count, sizeof *hashes, is_less);
    for (size_t index = 0; index < count; index++)
        if (index == 0 || hashes[index] != hashes[index - 1])
            all = lap_hash_more(all, lap_spell_id(hashes[index]).text, sizeof(lap_spelt_id));
    return lap_spell_id(all);
}

void lap_settle_traits(lap_trait_notes *notes, const double workgroups[2], lap_evidence *evidence,
                       lap_sample *sample) {
    const char **traits = sample->traits;
    const uint32_t *size = notes->workgroup_size;
    char text[64];
    if (size && !notes->lacks_pipelines) {
        sample->shader_name = lap_trait_text(evidence, notes->shader_name);
        traits[LAP_TRAIT_SHADER] =
            lap_trait_text(evidence, hash_set(notes->shaders.items, notes->shaders.count).text);
        traits[LAP_TRAIT_SPECIALIZATION] =
            lap_trait_text(evidence, hash_set(notes->overrides.items, notes->overrides.count).text);
        snprintf(text, sizeof text, "%" PRIu32 "x%" PRIu32 "x%" PRIu32, size[0], size[1], size[2]);
        if (size[0] && !notes->workgroups_differ)
            traits[LAP_TRAIT_WORKGROUP_SIZE] = lap_trait_text(evidence, text);
    }
    if (workgroups[1] > 0 && isfinite(workgroups[1])) {
        int used = workgroups[0] < workgroups[1] ? snprintf(text, 32, "%.0f–", workgroups[0]) : 0;
        snprintf(text + used, 32, "%.0f workgroup%s", workgroups[1], workgroups[1] > 1 ? "s" : "");
        traits[LAP_TRAIT_GRID] = lap_trait_text(evidence, text);
    }
    traits[LAP_TRAIT_SIZE] = lap_trait_text(evidence, notes->sizes);
    free(notes->shaders.items);
    free(notes->overrides.items);
    *notes = (lap_trait_notes){0};
}

const char *lap_trait_of(const lap_evidence *evidence, const lap_side *side, uint32_t scope,
                         lap_trait trait) {
    const lap_scope *own = &evidence->scopes.items[scope];
    if (own->shape && trait == (own->kind == GPULAP_KIND_RENDER ? LAP_TRAIT_SIZE : LAP_TRAIT_GRID))
        return own->shape;
    const char *text = NULL;
    for (size_t run = 0; run < side->runs.count; run++) {
        const lap_sample *sample = lap_sample_in(&side->runs.items[run], scope);
        if (sample && (!sample->traits[trait] || (text && text != sample->traits[trait])))
            return NULL;
        text = sample ? sample->traits[trait] : text;
    }
    return text;
}

const char *lap_shader_name_on(const lap_evidence *evidence, const lap_side *side, uint32_t scope) {
    const lap_sample *sample = NULL;
    for (size_t run = 0; !sample && run < side->runs.count; run++)
        sample = lap_sample_in(&side->runs.items[run], scope);
    const char *name = sample ? sample->shader_name : NULL;
    return name && !lap_mentions(evidence->scopes.items[scope].shown, name) ? name : NULL;
}

lap_trait_changes lap_changes_between(const lap_evidence *evidence, const lap_side *before,
                                      uint32_t former, const lap_side *after, uint32_t scope) {
    lap_shader_tag old = evidence->scopes.items[former].tag,
                   tag = evidence->scopes.items[scope].tag;
    bool tagged = old.present && tag.present;
    bool tags_differ[LAP_TRAIT_COUNT] = {[LAP_TRAIT_SHADER] = tagged && old.code != tag.code,
                                         [LAP_TRAIT_SPECIALIZATION] =
                                             tagged && old.constants != tag.constants};
    lap_trait_changes changes = {0};
    for (lap_trait trait = 0; trait < LAP_TRAIT_COUNT; trait++) {
        const char *from = lap_trait_of(evidence, before, former, trait);
        const char *to = lap_trait_of(evidence, after, scope, trait);
        bool is_code = trait <= LAP_TRAIT_SPECIALIZATION;
        if (tags_differ[trait] || (from && to && from != to))
            changes.items[changes.count++] =
                (lap_trait_change){trait, is_code ? NULL : from, is_code ? NULL : to};
    }
    return changes;
}
