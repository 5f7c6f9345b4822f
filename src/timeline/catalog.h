/* What a device ran, kept once by content: shaders, pipelines and attachments. Spans point into it,
 * as they do into the names. An entry lasts as long as its catalog. */
#ifndef LAP_TIMELINE_CATALOG_H
#define LAP_TIMELINE_CATALOG_H

#include "base/memory.h"
#include "base/names.h"

#include <string.h>

enum {
    LAP_MAX_ENTRIES = 1 << 16,
    LAP_MAX_ENTRY_PARTS = 80,
    /* Past either, a shader keeps its id and has no code. */
    LAP_MAX_CODE_BYTES = 3 << 20, /* Escaped, so that the reader of recordings takes it. */
    LAP_MAX_CATALOG_CODE_BYTES = 64 << 20
};

/* An entry's parts are of earlier kinds than its own. */
typedef enum lap_entry_kind {
    /* name: what its code defines as SHADER_NAME, or else its label or its file. type: "wgsl",
     * "glsl", "hlsl", "slang", or LAP_SPIRV_IN_HEX. code: its source. */
    LAP_ENTRY_SHADER,
    /* name: the entry point. type: "vertex", "fragment", "compute" and so on. code: its overrides,
     * as "a=1, b=2". Its one part, if it is known, is its shader. */
    LAP_ENTRY_STAGE,
    /* name: as rows call it. size: of a workgroup. Its parts are its stages. */
    LAP_ENTRY_PIPELINE,
    /* name: its format, as "rgba8unorm". type: "color" or "depth". size: width, height and layers.
     */
    LAP_ENTRY_ATTACHMENT,
    /* What one span ran with. Its parts are its attachments in order, and then its pipelines. */
    LAP_ENTRY_SETUP,
    LAP_ENTRY_KIND_COUNT
} lap_entry_kind;

/* The type of a module that holds no source. Its code is its bytes, as pairs of hex digits. */
#define LAP_SPIRV_IN_HEX "spirv-hex"

enum {
    LAP_ENTRY_FIGURES = 9
};

/* A figure is 0, and a text empty, where it does not apply or is not known. */
typedef struct lap_entry {
    lap_entry_kind kind;
    uint32_t number; /* From 1, in its catalog. */
    /* A hash of its content, the same in every run. It leaves out the names that people give to
     * shaders and pipelines, and what the driver says. Baselines hold it. */
    uint64_t id;
    uint64_t replaces; /* For a shader that --shaders swapped in, the original's id; else 0. */
    const char *name, *type, *code; /* UTF-8. */
    const char *spirv; /* In hex, the module that a shader's source was found in; else empty. */
    union {
        struct {
            uint32_t size[3];
            uint32_t samples;    /* Of an attachment. */
            uint32_t incomplete; /* 1 for a setup that had more pipelines than it lists. */
            /* What the driver says: the first of a pipeline, and the rest of a stage. */
            uint32_t subgroup_size, registers, shared_bytes, code_bytes;
        };
        uint32_t figures[LAP_ENTRY_FIGURES];
    };
    size_t part_count;
    const struct lap_entry *const *parts;
} lap_entry;

/* A shader's id, or that of the one that it was swapped in for. */
static inline uint64_t lap_original_id(const lap_entry *shader) {
    return shader->replaces ? shader->replaces : shader->id;
}

/* A shader's SPIR-V in hex, which is empty if it has none. */
static inline const char *lap_spirv_hex_of(const lap_entry *shader) {
    return strcmp(shader->type, LAP_SPIRV_IN_HEX) == 0 ? shader->code : shader->spirv;
}

/* As a recording spells them. */
extern const char *const lap_entry_kind_names[LAP_ENTRY_KIND_COUNT];
extern const char *const lap_entry_figure_names[LAP_ENTRY_FIGURES];

typedef struct lap_catalog {
    const gpulap_allocator *allocator;
    bool omits_source; /* Set it before the first shader. */
    lap_mutex adding;  /* Finding a known entry takes no lock. */
    _Atomic uint32_t count;
    size_t code_bytes, source_count; /* The second counts shaders that have their code. */
    _Atomic(struct lap_stored_entry *) buckets[4096];
} lap_catalog;

/* *catalog must be zeroed. */
void lap_catalog_init(lap_catalog *catalog, const gpulap_allocator *allocator);
void lap_catalog_free(lap_catalog *catalog);

/* The catalog's entry that is like this one, which is copied if it is new. Any thread. NULL past
 * the limit, or when out of memory. Texts may be NULL and need not be valid UTF-8; parts must be
 * this catalog's, and NULL ones are left out.
 *
 * A shader goes by the id that is given, so its first name stays. Other ids are worked out. */
const lap_entry *lap_catalog_add(lap_catalog *catalog, const lap_entry *entry);

/* A shader whose id is the hash of its text, as WGSL's is. */
const lap_entry *lap_catalog_add_edited_shader(lap_catalog *catalog, const char *name,
                                               const char *type, lap_label code, uint64_t replaces);

static inline const lap_entry *lap_catalog_add_shader(lap_catalog *catalog, const char *name,
                                                      const char *type, lap_label code) {
    return lap_catalog_add_edited_shader(catalog, name, type, code, 0);
}

/* As lap_catalog_add, but NULL for one that is new. */
const lap_entry *lap_catalog_find(lap_catalog *catalog, const lap_entry *entry);

/* This catalog's entries, by the numbers that another gave them. Starts empty when zeroed, and lies
 * on the heap. */
typedef LAP_ARRAY(const lap_entry *) lap_numbered_entries;

static inline const lap_entry *lap_numbered_entry(const lap_numbered_entries *all,
                                                  uint64_t number) {
    return number < all->count ? all->items[number] : NULL;
}

/* Adds another catalog's entry, whose number is at most LAP_MAX_ENTRIES. A shader that came without
 * its code gets it now, so no other thread may be using the catalog. False when out of memory. */
bool lap_adopt_entry(lap_numbered_entries *all, lap_catalog *catalog, uint32_t number,
                     const lap_entry *entry);

/* An id as files and people see it. */
typedef struct lap_spelt_id {
    char text[17];
} lap_spelt_id;
lap_spelt_id lap_spell_id(uint64_t id);

/* Reads such an id from the start of the text. Returns what follows it, or NULL if there is none.
 */
const char *lap_read_id(const char *text, uint64_t *id);

/* Some of one catalog's entries. Starts empty when zeroed. */
typedef struct lap_entry_set {
    uint8_t bits[LAP_MAX_ENTRIES / 8 + 1];
} lap_entry_set;

static inline bool lap_has_entry(const lap_entry_set *set, const lap_entry *entry) {
    return set->bits[entry->number / 8] >> entry->number % 8 & 1;
}

static inline void lap_put_entry_in_set(lap_entry_set *set, const lap_entry *entry) {
    set->bits[entry->number / 8] |= (uint8_t)(1U << entry->number % 8);
}

/* Hands `take` the entry and those of its parts that are not in the set, parts first, and adds
 * them. It stops at the first that `take` refuses, and then returns false. */
typedef bool lap_entry_taker(void *user, const lap_entry *entry);
bool lap_take_new_entries(lap_entry_set *set, const lap_entry *entry, lap_entry_taker *take,
                          void *user);

#endif
