#include "graph/model.h"

#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void lap_model_free(lap_model *model) {
    void *blocks[] = {model->text.items,  model->ids.items,       model->id_table,
                      model->views.items, model->resources.items, model->nodes.items,
                      model->uses.items,  model->afters.items,    model->estimates.items};
    for (size_t index = 0; index < LAP_COUNT(blocks); index++)
        lap_free(&model->allocator, blocks[index]);
}

static uint32_t hash_of(const char *text) {
    return (uint32_t)lap_hash_word(0, lap_hash_text(text));
}

/* The slot that holds the name, or the empty one where it belongs. */
static uint32_t *slot_of(const lap_model *model, const char *text, uint32_t hash) {
    for (size_t at = hash;; at++) {
        uint32_t *slot = &model->id_table[at & (model->id_slots - 1)];
        if (!*slot || (model->ids.items[*slot - 1].hash == hash &&
                       strcmp(lap_id_text(model, *slot - 1), text) == 0))
            return slot;
    }
}

static bool grow_table(lap_model *model) {
    size_t slots = LAP_MAX(2 * model->id_slots, 64);
    uint32_t *table = lap_allocate(&model->allocator, slots * sizeof *table);
    if (!table)
        return false;
    lap_free(&model->allocator, model->id_table);
    model->id_table = table;
    model->id_slots = slots;
    for (uint32_t id = 0; id < model->ids.count; id++)
        *slot_of(model, lap_id_text(model, id), model->ids.items[id].hash) = id + 1;
    return true;
}

lap_id *lap_find_id(const lap_model *model, const char *text) {
    uint32_t found = text ? *slot_of(model, text, hash_of(text)) : 0;
    return found ? &model->ids.items[found - 1] : NULL;
}

bool lap_take_id(lap_model *model, const char *text, const char *what, uint32_t *id,
                 gpulap_error *error) {
    if (!text || !*text)
        return LAP_REFUSE(error, ARGUMENT, "%s is empty", what);
    size_t size = strlen(text) + 1;
    if (size > LAP_MAX_ID_BYTES + 1)
        return LAP_REFUSE(error, LIMIT, "%s, '%.40s...', is past the limit of %d bytes", what, text,
                          LAP_MAX_ID_BYTES);
    if (2 * model->ids.count >= model->id_slots && !grow_table(model))
        return LAP_NO_MEMORY(error);
    uint32_t hash = hash_of(text), *slot = slot_of(model, text, hash);
    if (!*slot) {
        if (model->text.count + size > LAP_MAX_ID_TEXT)
            return LAP_REFUSE(error, LIMIT, "the graph's names are past the limit of %d bytes",
                              LAP_MAX_ID_TEXT);
        if (!LAP_RESERVE(&model->allocator, model->text, model->text.count + size) ||
            !LAP_RESERVE(&model->allocator, model->ids, model->ids.count + 1))
            return LAP_NO_MEMORY(error);
        model->ids.items[model->ids.count++] =
            (lap_id){(uint32_t)model->text.count, hash, LAP_NONE, LAP_NONE};
        memcpy(model->text.items + model->text.count, text, size);
        model->text.count += size;
        *slot = (uint32_t)model->ids.count;
    }
    *id = *slot - 1;
    return true;
}

bool lap_take_family(lap_model *model, const char *description, uint32_t *family,
                     gpulap_error *error) {
    if (!lap_take_id(model, description, "a family", family, error))
        return false;
    ++*family;
    return true;
}

bool lap_views_overlap(const lap_resource_view *a, const lap_resource_view *b) {
    return a->resource == b->resource && a->begin < b->end && b->begin < a->end &&
           a->first_layer < b->end_layer && b->first_layer < a->end_layer &&
           a->first_mip < b->end_mip && b->first_mip < a->end_mip &&
           a->first_aspect < b->end_aspect && b->first_aspect < a->end_aspect;
}

bool lap_view_contains(const lap_resource_view *outer, const lap_resource_view *inner) {
    return outer->resource == inner->resource && outer->begin <= inner->begin &&
           inner->end <= outer->end && outer->first_layer <= inner->first_layer &&
           inner->end_layer <= outer->end_layer && outer->first_mip <= inner->first_mip &&
           inner->end_mip <= outer->end_mip && outer->first_aspect <= inner->first_aspect &&
           inner->end_aspect <= outer->end_aspect;
}

lap_view_words lap_describe_view(const lap_model *model, const lap_resource_view *view) {
    const lap_resource *resource = &model->resources.items[view->resource];
    const lap_resource_view *whole = &model->views.items[resource->whole_view];
    const char *id = lap_id_text(model, resource->id);
    const char *aspect = view->first_aspect > 0                 ? "the stencil of "
                         : view->end_aspect < whole->end_aspect ? "the depth of "
                                                                : "";
    lap_view_words words;
    if (resource->kind == GPULAP_BUFFER)
        snprintf(words.text, sizeof words.text, "bytes %" PRIu64 " to %" PRIu64 " of '%s'",
                 view->begin, view->end, id);
    else if (whole->end_mip == 1 && whole->end_layer == 1)
        snprintf(words.text, sizeof words.text, "%s'%s'", aspect, id);
    else
        snprintf(words.text, sizeof words.text, "mips %d-%d, layers %u-%u of %s'%s'",
                 view->first_mip, view->end_mip - 1, view->first_layer, view->end_layer - 1, aspect,
                 id);
    return words;
}
