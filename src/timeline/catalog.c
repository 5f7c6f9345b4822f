#include "timeline/catalog.h"

#include "base/hash.h"

#include <string.h>

enum {
    /* The figures that are an entry's content. The rest are the driver's. */
    OWN_FIGURES = 5
};

typedef struct lap_stored_entry {
    lap_entry entry; /* First, so that an entry leads to its storage. */
    uint64_t key;
    struct lap_stored_entry *next;
    char *code;
    const lap_entry *parts[]; /* Then the name and the type. */
} lap_stored_entry;

const char *const lap_entry_kind_names[] = {"shader", "stage", "pipeline", "attachment", "setup"};
const char *const lap_entry_figure_names[] = {
    "x",         "y", "z", "samples", "incomplete", "subgroup_size", "registers", "shared_bytes",
    "code_bytes"};

void lap_catalog_init(lap_catalog *catalog, const gpulap_allocator *allocator) {
    catalog->allocator = allocator;
    lap_mutex_init(&catalog->adding);
}

void lap_catalog_free(lap_catalog *catalog) {
    for (size_t bucket = 0; bucket < LAP_COUNT(catalog->buckets); bucket++)
        for (lap_stored_entry *stored = catalog->buckets[bucket], *next; stored; stored = next) {
            next = stored->next;
            lap_free(catalog->allocator, stored->code);
            lap_free(catalog->allocator, stored);
        }
    lap_mutex_free(&catalog->adding);
}

/* Ids reach baselines, so this must never change. */
static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

static uint64_t mix_text(uint64_t hash, const char *text) {
    return mix(hash, lap_hash_text(text ? text : ""));
}

/* Returns what tells it from every other entry, and sets its id. */
static uint64_t identify(const lap_entry *entry, uint64_t *id) {
    *id = entry->id;
    if (entry->kind == LAP_ENTRY_SHADER)
        return mix(0, *id);
    uint64_t content = mix_text(mix_text(entry->kind, entry->type), entry->code);
    uint64_t rest = mix_text(0, entry->name);
    if (entry->kind != LAP_ENTRY_PIPELINE)
        content = mix(content, rest);
    for (size_t index = 0; index < LAP_ENTRY_FIGURES; index++) {
        uint64_t *hash = index < OWN_FIGURES ? &content : &rest;
        *hash = mix(*hash, entry->figures[index]);
    }
    for (size_t index = 0; index < entry->part_count; index++)
        if (entry->parts[index]) {
            content = mix(content, entry->parts[index]->id);
            rest = mix(rest, entry->parts[index]->number);
        }
    *id = content;
    return mix(content, rest);
}

static lap_stored_entry *find(lap_catalog *catalog, uint64_t key, lap_entry_kind kind) {
    lap_stored_entry *stored = atomic_load_explicit(
        &catalog->buckets[key % LAP_COUNT(catalog->buckets)], memory_order_acquire);
    while (stored && (stored->key != key || stored->entry.kind != kind))
        stored = stored->next;
    return stored;
}

static void keep_code(lap_catalog *catalog, lap_stored_entry *stored, lap_label code,
                      const char *spirv) {
    size_t length = lap_label_length(code);
    if (length == 0 || (catalog->omits_source && stored->entry.kind == LAP_ENTRY_SHADER))
        return;
    size_t size = lap_clean_whole_text(code.text, length, NULL);
    size_t escaped = size;
    for (size_t at = 0; at < length; at++) {
        char byte = code.text[at];
        escaped += byte == '\n' || byte == '"' || byte == '\\' ? 1
                   : (unsigned char)byte < ' '                 ? 5
                                                               : 0;
    }
    /* Where both do not fit, the source is kept. */
    size_t more = spirv ? strspn(spirv, "0123456789abcdef") : 0;
    if (escaped + more > LAP_MAX_CODE_BYTES ||
        catalog->code_bytes + size + more > LAP_MAX_CATALOG_CODE_BYTES)
        more = 0;
    if (escaped > LAP_MAX_CODE_BYTES || size > LAP_MAX_CATALOG_CODE_BYTES - catalog->code_bytes ||
        !(stored->code = lap_allocate(catalog->allocator, size + more + 2)))
        return;
    lap_clean_whole_text(code.text, length, stored->code);
    if (more)
        stored->entry.spirv = memcpy(stored->code + size + 1, spirv, more);
    catalog->code_bytes += size + more;
    catalog->source_count += stored->entry.kind == LAP_ENTRY_SHADER;
    stored->entry.code = stored->code;
}

static size_t fit(char *name, const char *text) {
    return lap_fit_name(name, LAP_MAX_NAME_BYTES + 1, text ? text : "", text ? strlen(text) : 0) +
           1;
}

/* Engines such as Babylon.js label every module alike, and name it in a line of its code. Returns
 * the size of that name, as fit does, or 0. */
static size_t fit_declared_name(char *name, lap_label code) {
    static const char lead[] = "#define SHADER_NAME ";
    size_t length = lap_label_length(code), at = sizeof lead - 1;
    while (at < length && (code.text[at - 2] != 'E' ||
                           memcmp(code.text + at - (sizeof lead - 1), lead, sizeof lead - 1) != 0))
        at++;
    size_t end = at;
    while (end < length && (unsigned char)code.text[end] > ' ')
        end++;
    return end > at ? lap_fit_name(name, LAP_MAX_NAME_BYTES + 1, code.text + at, end - at) + 1 : 0;
}

static lap_stored_entry *copy_entry(lap_catalog *catalog, const lap_entry *entry, lap_label code) {
    char texts[2 * (LAP_MAX_NAME_BYTES + 1)];
    size_t name_size = entry->kind == LAP_ENTRY_SHADER ? fit_declared_name(texts, code) : 0;
    if (name_size == 0)
        name_size = fit(texts, entry->name);
    size_t text_size = name_size + fit(texts + name_size, entry->type);
    size_t parts = LAP_MIN(entry->part_count, LAP_MAX_ENTRY_PARTS);
    lap_stored_entry *stored =
        lap_allocate(catalog->allocator, sizeof *stored + parts * sizeof(void *) + text_size);
    if (!stored)
        return NULL;
    lap_entry *copy = &stored->entry;
    *copy = *entry;
    copy->name = memcpy((void *)(stored->parts + parts), texts, text_size);
    copy->type = copy->name + name_size;
    copy->code = copy->spirv = "";
    copy->parts = stored->parts;
    copy->part_count = 0;
    for (size_t index = 0; index < parts; index++)
        if (entry->parts[index] && entry->parts[index]->kind < entry->kind)
            stored->parts[copy->part_count++] = entry->parts[index];
    return stored;
}

static const lap_entry *add(lap_catalog *catalog, const lap_entry *entry, lap_label code) {
    uint64_t id, key = identify(entry, &id);
    lap_stored_entry *stored = find(catalog, key, entry->kind);
    if (stored || catalog->count == LAP_MAX_ENTRIES)
        return (const lap_entry *)stored;
    lap_lock(&catalog->adding);
    stored = find(catalog, key, entry->kind);
    if (!stored && catalog->count < LAP_MAX_ENTRIES &&
        (stored = copy_entry(catalog, entry, code))) {
        _Atomic(lap_stored_entry *) *bucket = &catalog->buckets[key % LAP_COUNT(catalog->buckets)];
        keep_code(catalog, stored, code, entry->spirv);
        stored->entry.id = id;
        stored->entry.number = ++catalog->count;
        stored->key = key;
        stored->next = *bucket;
        atomic_store_explicit(bucket, stored, memory_order_release);
    }
    lap_unlock(&catalog->adding);
    return (const lap_entry *)stored;
}

const lap_entry *lap_catalog_add(lap_catalog *catalog, const lap_entry *entry) {
    return add(catalog, entry, (lap_label){entry->code, SIZE_MAX});
}

const lap_entry *lap_catalog_add_edited_shader(lap_catalog *catalog, const char *name,
                                               const char *type, lap_label code,
                                               uint64_t replaces) {
    lap_entry shader = {.kind = LAP_ENTRY_SHADER,
                        .id = lap_hash_bytes(code.text, lap_label_length(code)),
                        .replaces = replaces,
                        .name = name,
                        .type = type};
    return add(catalog, &shader, code);
}

const lap_entry *lap_catalog_find(lap_catalog *catalog, const lap_entry *entry) {
    uint64_t id;
    return (const lap_entry *)find(catalog, identify(entry, &id), entry->kind);
}

bool lap_adopt_entry(lap_numbered_entries *all, lap_catalog *catalog, uint32_t number,
                     const lap_entry *entry) {
    if (!LAP_RESERVE(&(gpulap_allocator){0}, *all, (size_t)number + 1))
        return false;
    while (all->count <= number)
        all->items[all->count++] = NULL;
    const lap_entry *own = all->items[number] = lap_catalog_add(catalog, entry);
    if (own && !*own->code)
        keep_code(catalog, (lap_stored_entry *)own, (lap_label){entry->code, SIZE_MAX},
                  entry->spirv);
    return own || catalog->count == LAP_MAX_ENTRIES;
}

lap_spelt_id lap_spell_id(uint64_t id) {
    lap_spelt_id spelt = {0};
    for (size_t digit = sizeof spelt.text - 1; digit-- > 0; id >>= 4)
        spelt.text[digit] = "0123456789abcdef"[id & 15];
    return spelt;
}

const char *lap_read_id(const char *text, uint64_t *id) {
    static const char digits[] = "0123456789abcdef";
    *id = 0;
    for (size_t left = sizeof(lap_spelt_id) - 1; left > 0; left--, text++) {
        const char *digit = *text ? strchr(digits, *text) : NULL;
        if (!digit)
            return NULL;
        *id = *id << 4 | (uint64_t)(digit - digits);
    }
    return text;
}

bool lap_take_new_entries(lap_entry_set *set, const lap_entry *entry, lap_entry_taker *take,
                          void *user) {
    if (!entry || lap_has_entry(set, entry))
        return true;
    for (size_t index = 0; index < entry->part_count; index++)
        if (!lap_take_new_entries(set, entry->parts[index], take, user))
            return false;
    if (!take(user, entry))
        return false;
    lap_put_entry_in_set(set, entry);
    return true;
}
