#include "wording/shader_changes.h"

#include "compare/shaders.h"
#include "inspector/work.h"
#include "wording/words.h"

#include <stdlib.h>
#include <string.h>

/* Why the two shaders' lines cannot be shown. Empty if they can. */
static lap_words why_no_diff(const lap_evidence *evidence, const lap_entry *old,
                             const lap_entry *new, const lap_page_sources *sources) {
    if (sources->declined)
        return lap_say("The page shows no difference, because --no-source left the source out.");
    if (!evidence->keeps_source)
        return lap_say("The page shows no difference, because gpulap bench keeps no source. To see "
                       "it, compare two recordings, or try the edit with bench --shaders.");
    if (!*old->code || !*new->code)
        return lap_say("The page shows no difference, because %s the source. That happens with "
                       "record --no-source, and to a shader of over %d MiB.",
                       *new->code   ? "the old recording lacks"
                       : *old->code ? "the new recording lacks"
                                    : "neither recording holds",
                       LAP_MAX_CODE_BYTES >> 20);
    if (strcmp(old->type, LAP_SPIRV_IN_HEX) == 0 || strcmp(new->type, LAP_SPIRV_IN_HEX) == 0)
        return lap_say("The page shows no difference, because a SPIR-V module has no source in it. "
                       "Compile with debug information, such as glslang's -g, to see it.");
    if (strcmp(old->code, new->code) == 0)
        return lap_say("The page shows no difference, because both modules hold the same source. "
                       "They were compiled differently, or the SPIR-V itself was edited.");
    return (lap_words){""};
}

static bool take_source(lap_page_sources *sources, const lap_entry *shader) {
    if (lap_has_entry(&sources->taken, shader))
        return true;
    if (!LAP_RESERVE(&lap_heap, sources->shaders, sources->shaders.count + 1))
        return false;
    sources->shaders.items[sources->shaders.count++] = shader;
    lap_put_entry_in_set(&sources->taken, shader);
    return true;
}

static void put_stage(lap_json *json, const char *key, lap_used_stage used) {
    if (!used.stage) {
        lap_json_text(json, key, NULL);
        return;
    }
    const lap_entry *shader = lap_shader_of(used.stage);
    /* Some engines call every module "vertex" or "fragment". */
    bool named = *shader->name && strcmp(shader->name, used.stage->type) != 0;
    lap_json_open_object(json, key);
    lap_json_text(json, "name", named ? shader->name : lap_stem_of(used.pipeline->name).text);
    lap_json_text(json, "shader", lap_spell_id(shader->id).text);
    lap_json_text(json, "type", used.stage->type);
    lap_json_text(json, "entry_point", used.stage->name);
    lap_json_text(json, "overrides", used.stage->code);
    lap_json_close_object(json);
}

static bool put_change(lap_json *json, const lap_evidence *evidence, lap_stage_change change,
                       lap_page_sources *sources) {
    const lap_entry *old = change.before.stage ? lap_shader_of(change.before.stage) : NULL;
    const lap_entry *new = change.after.stage ? lap_shader_of(change.after.stage) : NULL;
    bool differ = old && new &&old != new;
    lap_words why = differ ? why_no_diff(evidence, old, new, sources) : (lap_words){""};
    lap_json_open_object(json, NULL);
    put_stage(json, "old", change.before);
    put_stage(json, "new", change.after);
    lap_json_text(json, "why_no_diff", *why.text ? why.text : NULL);
    lap_json_close_object(json);
    return !differ || *why.text || (take_source(sources, old) && take_source(sources, new));
}

/* What to say where there are no stages to list. */
static const char *remark_on(const lap_evidence *evidence, const lap_terms *terms, uint32_t scope,
                             bool changed) {
    uint32_t former = lap_former_scope(terms, scope);
    if (!changed)
        return lap_trait_of(evidence, terms->before, former, LAP_TRAIT_SHADER) &&
                       lap_trait_of(evidence, terms->after, scope, LAP_TRAIT_SHADER)
                   ? "Both sides ran the same shaders."
                   : "It is not known whether the shaders changed, because one side does not list "
                     "all of its shaders, or its runs used different ones.";
    if ((terms->before->session && !lap_knows_pipelines(terms->before, former)) ||
        (terms->after->session && !lap_knows_pipelines(terms->after, scope)))
        return "The page shows no difference, because a baseline holds only hashes of shaders. To "
               "see it, compare two recordings.";
    return "The page shows no difference, because a recording does not list this pass's shaders.";
}

bool lap_json_shader_changes(lap_json *json, const lap_evidence *evidence, const lap_terms *terms,
                             uint32_t scope, lap_page_sources *sources) {
    uint32_t former = lap_former_scope(terms, scope);
    lap_trait_changes traits = lap_changes_of(evidence, terms, scope);
    bool changed = traits.count > 0 && traits.items[0].trait <= LAP_TRAIT_SPECIALIZATION;
    lap_stage_changes changes = {0};
    bool whole =
        !changed || !lap_knows_pipelines(terms->before, former) ||
        !lap_knows_pipelines(terms->after, scope) ||
        lap_find_stage_changes(evidence, terms->before, former, terms->after, scope, &changes);
    lap_json_open_list(json, "stage_changes");
    for (size_t index = 0; whole && index < changes.count; index++)
        whole = put_change(json, evidence, changes.items[index], sources);
    lap_json_close_list(json);
    lap_json_text(json, "shader_remark",
                  changes.count ? NULL : remark_on(evidence, terms, scope, changed));
    free(changes.items);
    return whole;
}

void lap_json_sources(lap_json *json, lap_page_sources *sources) {
    lap_json_flag(json, "holds_source", sources->shaders.count > 0);
    lap_json_open_list(json, "shaders");
    for (size_t index = 0; index < sources->shaders.count; index++) {
        const lap_entry *shader = sources->shaders.items[index];
        lap_json_open_object(json, NULL);
        lap_json_text(json, "id", lap_spell_id(shader->id).text);
        lap_json_text(json, "language", shader->type);
        lap_json_text(json, "source", shader->code);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
    free((void *)sources->shaders.items);
}
