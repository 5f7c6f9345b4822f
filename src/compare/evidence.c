#include "compare/evidence.h"

#include "base/error.h"
#include "base/hash.h"
#include "timeline/name_parts.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const gpulap_allocator lap_heap = {0};
const char *const lap_trait_names[] = {"shader", "specialization", "workgroup_size", "grid",
                                       "attachment_size"};
const char *const lap_count_names[] = {"dispatches", "draws",     "uploads", "pipelines", "passes",
                                       "workgroups", "triangles", "pixels",  "objects",   "memory"};
const char *const lap_condition_names[] = {"shared", "throttled", "power_capped", "cut_short",
                                           "failed_exit"};

void *lap_out_of_memory(gpulap_error *error) {
    return lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
}

lap_evidence *lap_evidence_create(gpulap_error *error) {
    lap_evidence *evidence = calloc(1, sizeof *evidence);
    lap_scope *frame = evidence ? LAP_PUSH(&lap_heap, evidence->scopes) : NULL;
    if (!frame) {
        free(evidence);
        return lap_out_of_memory(error);
    }
    lap_names_init(&evidence->names, &lap_heap);
    lap_names_init(&evidence->trait_texts, &lap_heap);
    lap_catalog_init(&evidence->catalog, &lap_heap);
    *frame =
        (lap_scope){.name = "frame", .stem = "frame", .shown = "frame", .kind = GPULAP_KIND_GROUP};
    return evidence;
}

void lap_run_free(lap_run *run) {
    free(run->samples.items);
    *run = (lap_run){0};
}

void lap_evidence_destroy(lap_evidence *evidence) {
    if (!evidence)
        return;
    for (size_t index = 0; index < evidence->sides.count; index++) {
        lap_side *side = &evidence->sides.items[index];
        for (size_t run = 0; run < side->runs.count; run++)
            lap_run_free(&side->runs.items[run]);
        free(side->runs.items);
        free(side->label);
        free(side->setting);
        free(side->failure);
    }
    free(evidence->sides.items);
    free(evidence->scopes.items);
    free((void *)evidence->pipelines.items);
    lap_catalog_free(&evidence->catalog);
    lap_names_free(&evidence->names);
    lap_names_free(&evidence->trait_texts);
    free(evidence);
}

const char *lap_trait_text(lap_evidence *evidence, const char *text) {
    const char *interned = *text ? lap_intern(&evidence->trait_texts, text, SIZE_MAX) : NULL;
    return interned && lap_name_number(interned) < LAP_MAX_NAMES ? interned : NULL;
}

uint32_t lap_scope_of(lap_evidence *evidence, uint32_t parent, const char *name, gpulap_kind kind,
                      gpulap_error *error) {
    name = lap_intern(&evidence->names, name, SIZE_MAX);
    const char *stem = lap_intern(&evidence->names, lap_stem_of(name).text, SIZE_MAX);
    if (lap_lost_names(&evidence->names)) {
        lap_out_of_memory(error);
        return 0;
    }
    lap_scope *scopes = evidence->scopes.items;
    for (uint32_t at = scopes[parent].first_child; at; at = scopes[at].next_sibling)
        if (scopes[at].name == name && scopes[at].kind == kind)
            return at;
    uint32_t added = (uint32_t)evidence->scopes.count;
    if (added > LAP_MAX_SCOPES) {
        lap_fail(error, GPULAP_ERROR_LIMIT,
                 "there are over %d distinct passes; use --rename to merge some of them",
                 LAP_MAX_SCOPES);
        return 0;
    }
    if (!LAP_RESERVE(&lap_heap, evidence->scopes, (size_t)added + 1)) {
        lap_out_of_memory(error);
        return 0;
    }
    evidence->scopes.count++;
    scopes = evidence->scopes.items;
    lap_scope *above = &scopes[parent];
    lap_split_name split = lap_split_row_name(name, kind);
    scopes[added] =
        (lap_scope){.name = name,
                    .shape = lap_trait_text(evidence, split.shape.text),
                    .shapeless_hash = lap_hash_text(split.shapeless.text),
                    .label_hash = lap_hash_text(split.label.text),
                    .family_hash = lap_hash_word(lap_hash_text(split.unnumbered.text), kind),
                    .stem = stem,
                    .shown = name,
                    .tag = lap_shader_tag_of(name),
                    .kind = kind,
                    .parent = parent,
                    .depth = parent ? above->depth + 1 : 0};
    *(above->last_child ? &scopes[above->last_child].next_sibling : &above->first_child) = added;
    above->last_child = added;
    return added;
}

static const char part_word[] = "part ";

uint32_t lap_scope_of_part(lap_evidence *evidence, unsigned number, gpulap_error *error) {
    char name[32];
    snprintf(name, sizeof name, "%s%u", part_word, number);
    return lap_scope_of(evidence, LAP_FRAME_SCOPE, name, GPULAP_KIND_GROUP, error);
}

bool lap_is_part(const lap_scope *scope) {
    return scope->parent == LAP_FRAME_SCOPE && scope->kind == GPULAP_KIND_GROUP &&
           strncmp(scope->name, part_word, strlen(part_word)) == 0 &&
           isdigit((unsigned char)scope->name[strlen(part_word)]);
}

uint32_t lap_part_of(const lap_evidence *evidence, uint32_t scope) {
    while (scope != LAP_FRAME_SCOPE && !lap_is_part(&evidence->scopes.items[scope]))
        scope = evidence->scopes.items[scope].parent;
    return scope;
}

uint32_t lap_next_scope(const lap_evidence *evidence, uint32_t scope) {
    const lap_scope *scopes = evidence->scopes.items;
    if (scopes[scope].first_child)
        return scopes[scope].first_child;
    while (scope && !scopes[scope].next_sibling)
        scope = scopes[scope].parent;
    return scopes[scope].next_sibling;
}

/* A label may be longer than a name, so it is cleaned a piece at a time. */
static char *clean_copy(const char *text) {
    enum {
        PIECE = LAP_MAX_NAME_BYTES / 4
    };
    size_t left = strlen(text), used = 0;
    char *copy = malloc(3 * left + LAP_MAX_NAME_BYTES + 1);
    while (copy && left > 0) {
        size_t piece = LAP_MIN(left, PIECE);
        while (piece < LAP_MIN(left, PIECE + 3) && (text[piece] & 0xC0) == 0x80)
            piece++;
        used += lap_clean_text(text, piece, copy + used);
        text += piece;
        left -= piece;
    }
    if (copy)
        copy[used] = '\0';
    return copy;
}

lap_side *lap_add_side(lap_evidence *evidence, const char *label, gpulap_error *error) {
    char *copy = clean_copy(label);
    lap_side *side = copy ? LAP_PUSH(&lap_heap, evidence->sides) : NULL;
    if (!side) {
        free(copy);
        return lap_out_of_memory(error);
    }
    *side = (lap_side){.label = copy, .against = evidence->sides.count - 1};
    return side;
}

bool lap_give_setting(lap_side *side, const char *setting, gpulap_error *error) {
    return (side->setting = clean_copy(setting)) || lap_out_of_memory(error);
}

bool lap_fail_side(lap_side *side, const char *failure, gpulap_error *error) {
    while (side->runs.count > 0)
        lap_run_free(&side->runs.items[--side->runs.count]);
    return (side->failure = clean_copy(failure)) || lap_out_of_memory(error);
}

bool lap_methods_agree(lap_timing_method a, lap_timing_method b, gpulap_error *error) {
    if (strcmp(a.device, b.device) != 0 || strcmp(a.backend, b.backend) != 0)
        return lap_fail(error, GPULAP_ERROR_ARGUMENT,
                        "the devices differ: %.180s (%.20s) and %.180s (%.20s)", a.device,
                        a.backend, b.device, b.backend);
    if (strcmp(a.detail, b.detail) != 0)
        return lap_fail(error, GPULAP_ERROR_ARGUMENT, "the methods differ: detail %s and detail %s",
                        a.detail, b.detail);
    if (strcmp(a.frame_rule, b.frame_rule) != 0)
        return lap_fail(error, GPULAP_ERROR_ARGUMENT,
                        "the methods differ: frames end on %s and on %s", a.frame_rule,
                        b.frame_rule);
    return true;
}

bool lap_add_run(lap_side *side, lap_run *run, lap_timing_method method, gpulap_error *error) {
    lap_run *place = NULL;
    if (side->runs.count == LAP_MAX_RUNS)
        lap_fail(error, GPULAP_ERROR_LIMIT, "there are over %d runs", LAP_MAX_RUNS);
    else if ((side->runs.count == 0 || lap_methods_agree(side->method, method, error)) &&
             !(place = LAP_PUSH(&lap_heap, side->runs)))
        lap_out_of_memory(error);
    if (!place) {
        lap_run_free(run);
        return false;
    }
    side->method = method;
    *place = *run;
    *run = (lap_run){0};
    return true;
}

lap_sample *lap_place_sample(lap_run *run, uint32_t scope, gpulap_error *error) {
    if (!LAP_RESERVE(&lap_heap, run->samples, (size_t)scope + 1))
        return lap_out_of_memory(error);
    while (run->samples.count <= scope)
        run->samples.items[run->samples.count++] = (lap_sample){0};
    run->samples.items[scope].present = true;
    return &run->samples.items[scope];
}

size_t lap_runs_with_scope(const lap_side *side, uint32_t scope) {
    size_t runs = 0;
    for (size_t run = 0; side && run < side->runs.count; run++)
        runs += lap_sample_in(&side->runs.items[run], scope) != NULL;
    return runs;
}

bool lap_lacks_totals(const lap_side *side) {
    const lap_run *run = side && side->runs.count ? side->runs.items : NULL;
    for (size_t scope = 0; run && scope < run->samples.count; scope++) {
        const lap_sample *sample = &run->samples.items[scope];
        if (sample->present && sample->reason == GPULAP_MEASURED)
            return sample->total.frames == 0;
    }
    return false;
}
