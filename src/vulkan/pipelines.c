#include "vulkan/pipelines.h"

#include <stdlib.h>

/* Entries are used again in place, and freed only with the device, so a bind needs no lock. */
typedef struct lap_vk_pipeline_entry {
    _Atomic uint64_t id; /* 0 while it is free. */
    struct lap_vk_pipeline_entry *next;
    /* NULL until the first bind: names are limited, and many pipelines are never used. */
    _Atomic(const lap_vk_pipeline *) row;
    uint32_t references;
    lap_vk_shaders shaders;
    lap_guess label;
    gpulap_cpu_scope build;
} entry;

static _Atomic(entry *) *bucket_of(lap_vk_naming *naming, uint64_t id) {
    return &naming->pipelines[lap_hash_word(0, id) % LAP_VK_PIPELINE_BUCKETS];
}

static entry *find_from(entry *first, uint64_t id) {
    while (first && atomic_load_explicit(&first->id, memory_order_acquire) != id)
        first = first->next;
    return first;
}

static entry *find(lap_vk_naming *naming, uint64_t id) {
    return id ? find_from(*bucket_of(naming, id), id) : NULL;
}

/* A free entry in the bucket, or NULL. With the lock. */
static entry *claim(_Atomic(entry *) *bucket) {
    entry *claimed = find_from(*bucket, 0);
    if (!claimed && (claimed = calloc(1, sizeof *claimed))) {
        claimed->next = *bucket;
        *bucket = claimed;
    }
    return claimed;
}

void lap_vk_keep_pipeline(lap_vk_device *device, uint64_t id, const lap_vk_shaders *shaders,
                          gpulap_cpu_scope build) {
    lap_vk_naming *naming = device->naming;
    lap_lock(&naming->mutex);
    entry *kept = find(naming, id);
    if (kept) {
        kept->references++;
    } else if (id && (kept = claim(bucket_of(naming, id)))) {
        kept->row = NULL;
        kept->references = 1;
        kept->shaders = *shaders;
        kept->label = (lap_guess){0};
        kept->build = build;
        kept->id = id;
    }
    lap_unlock(&naming->mutex);
}

void lap_vk_forget_pipeline(lap_vk_device *device, uint64_t id) {
    if (!lap_vk_is_timed(device))
        return;
    lap_lock(&device->naming->mutex);
    entry *found = find(device->naming, id);
    if (found && --found->references == 0)
        found->id = 0;
    lap_unlock(&device->naming->mutex);
}

void lap_vk_add_library(lap_vk_device *device, lap_vk_shaders *shaders, uint64_t id) {
    lap_lock(&device->naming->mutex);
    const entry *found = find(device->naming, id);
    if (found)
        lap_vk_add_shaders(shaders, &found->shaders);
    lap_unlock(&device->naming->mutex);
}

/* The mark of an engine's own shader ranks as a label does, and so stays in place of one. */
static lap_vk_pipeline describe(const lap_vk_shaders *shaders, lap_guess label) {
    lap_guess own = lap_guess_for_pipeline((lap_label){0}, shaders->entry_point, shaders->shader);
    return (lap_vk_pipeline){.guess = lap_better_guess(own, label),
                             .tag = lap_make_shader_tag(shaders->code, shaders->constants)};
}

const char *lap_vk_name_build(lap_vk_device *device, const char *call,
                              const lap_vk_shaders *shaders, lap_guess label) {
    lap_vk_pipeline built = describe(shaders, label);
    int length = (int)strcspn(call, " ");
    lap_name_text name;
    snprintf(name.text, sizeof name.text, "%.*s %s", length, call, built.guess.text);
    /* A game's many thousands of builds must leave names for its rows. */
    if (device->naming->sparing_names)
        return lap_intern(&device->frames.names, call, (size_t)length);
    const char *interned =
        lap_intern(&device->frames.names, lap_join_shader_tag(name.text, built.tag).text, SIZE_MAX);
    if (lap_name_number(interned) > LAP_MAX_NAMES / 4)
        device->naming->sparing_names = true;
    return interned;
}

void lap_vk_label_pipeline(lap_vk_device *device, uint64_t id, lap_guess label) {
    gpulap_cpu_scope build = {0};
    const char *name = NULL;
    lap_lock(&device->naming->mutex);
    entry *found = find(device->naming, id);
    if (found) {
        found->label = label;
        found->row = NULL;
        build = found->build;
        found->build.name = NULL;
        name = build.name ? lap_vk_name_build(device, build.name, &found->shaders, label) : NULL;
    }
    lap_unlock(&device->naming->mutex);
    if (name)
        lap_rename_cpu_scope(&device->frames, build, name);
}

void lap_vk_label_shader(lap_vk_device *device, uint64_t module, lap_guess label) {
    lap_vk_naming *naming = device->naming;
    lap_lock(&naming->mutex);
    uint64_t number = lap_vk_label_module(naming, module, label);
    for (size_t bucket = 0; number && bucket < LAP_VK_PIPELINE_BUCKETS; bucket++)
        for (entry *each = naming->pipelines[bucket]; each; each = each->next)
            if (each->shaders.module_number == number) {
                each->shaders.shader = lap_better_guess(label, each->shaders.shader);
                each->row = NULL;
            }
    lap_unlock(&naming->mutex);
}

/* With the lock. */
static const lap_vk_pipeline *row_for(lap_vk_device *device, const entry *of) {
    lap_vk_naming *naming = device->naming;
    lap_vk_pipeline described = describe(&of->shaders, of->label);
    described.name =
        lap_intern(&device->frames.names,
                   lap_join_shader_tag(described.guess.text, described.tag).text, SIZE_MAX);
    lap_vk_pipeline **row = &naming->rows[lap_name_number(described.name)];
    if (!*row && (*row = malloc(sizeof **row))) {
        **row = described;
        naming->nameless_rows += described.guess.rank == LAP_RANK_COMMON_ENTRY_POINT;
    }
    return *row ? *row : &naming->unknown;
}

static const lap_vk_pipeline *find_row(lap_vk_device *device, entry *of) {
    lap_lock(&device->naming->mutex);
    const lap_vk_pipeline *row = row_for(device, of);
    of->row = row;
    bool lacks_names = device->naming->nameless_rows > 1;
    lap_unlock(&device->naming->mutex);
    if (lacks_names)
        lap_vk_advise_on_names(device);
    return row;
}

const lap_vk_pipeline *lap_vk_pipeline_of(lap_vk_device *device, uint64_t id) {
    entry *found = find(device->naming, id);
    if (!found)
        return &device->naming->unknown;
    const lap_vk_pipeline *row = atomic_load_explicit(&found->row, memory_order_acquire);
    return row ? row : find_row(device, found);
}

void lap_vk_free_pipelines(lap_vk_naming *naming) {
    for (size_t bucket = 0; bucket < LAP_VK_PIPELINE_BUCKETS; bucket++)
        for (entry *each = naming->pipelines[bucket], *next; each; each = next) {
            next = each->next;
            free(each);
        }
    for (size_t number = 0; number < LAP_COUNT(naming->rows); number++)
        free(naming->rows[number]);
}
