#include "outputs/shader_sets.h"

#include <string.h>

enum {
    MAX_WORDS = 1 << 25,
    MAX_PAIRS = 1 << 22
};

static const gpulap_allocator heap;

static lap_set_members members_of(const lap_shader_sets *all, lap_shader_set set) {
    return set ? all->members.items[set - 1] : (lap_set_members){0};
}

/* Zeroed words after those of the last set, for keep_draft. NULL when out of memory. */
static uint64_t *begin_draft(lap_shader_sets *all, size_t word_count) {
    size_t end = all->words.count + word_count;
    all->failed |= end > MAX_WORDS || all->by_pair.count > MAX_PAIRS ||
                   !LAP_RESERVE(&heap, all->words, end) ||
                   !LAP_RESERVE(&heap, all->members, all->members.count + 1);
    return all->failed
               ? NULL
               : memset(all->words.items + all->words.count, 0, word_count * sizeof(uint64_t));
}

static lap_shader_set keep_draft(lap_shader_sets *all, size_t word_count, lap_edit_mask edits) {
    uint64_t key =
        lap_hash_bytes(all->words.items + all->words.count, word_count * sizeof(uint64_t));
    lap_shader_set set = lap_index_find(&all->by_words, key);
    if (set)
        return set;
    all->members.items[all->members.count++] =
        (lap_set_members){all->words.count, word_count, edits};
    all->words.count += word_count;
    all->failed |= !lap_index_add(&all->by_words, key, all->members.count, &heap);
    return (lap_shader_set)all->members.count;
}

lap_shader_set lap_set_of_shader(lap_shader_sets *all, uint64_t id, lap_edit_mask edits) {
    uint64_t key = lap_hash_bytes((uint64_t[]){id, edits}, 2 * sizeof(uint64_t));
    lap_shader_set set = lap_index_find(&all->by_shader, key);
    if (set)
        return set;
    size_t index = all->ids.count;
    all->failed |= !LAP_RESERVE(&heap, all->ids, index + 1);
    uint64_t *words = begin_draft(all, index / 64 + 1);
    if (!words)
        return 0;
    all->ids.items[all->ids.count++] = id;
    words[index / 64] = UINT64_C(1) << index % 64;
    set = keep_draft(all, index / 64 + 1, edits);
    all->failed |= !lap_index_add(&all->by_shader, key, set, &heap);
    return set;
}

lap_shader_set lap_unite_sets(lap_shader_sets *all, lap_shader_set first, lap_shader_set second) {
    if (!first || !second || first == second)
        return first | second;
    uint64_t key = (uint64_t)LAP_MIN(first, second) << 32 | LAP_MAX(first, second);
    lap_shader_set set = lap_index_find(&all->by_pair, key);
    if (set)
        return set;
    const lap_set_members both[] = {members_of(all, first), members_of(all, second)};
    size_t word_count = LAP_MAX(both[0].word_count, both[1].word_count);
    uint64_t *words = begin_draft(all, word_count);
    if (!words)
        return first;
    for (const lap_set_members *each = both; each < both + 2; each++)
        for (size_t index = 0; index < each->word_count; index++)
            words[index] |= all->words.items[each->first_word + index];
    set = keep_draft(all, word_count, both[0].edits | both[1].edits);
    all->failed |= !lap_index_add(&all->by_pair, key, set, &heap);
    return set;
}

bool lap_set_has_shader(const lap_shader_sets *all, lap_shader_set set, size_t index) {
    lap_set_members members = members_of(all, set);
    return index / 64 < members.word_count &&
           all->words.items[members.first_word + index / 64] >> index % 64 & 1;
}

lap_edit_mask lap_edits_in_set(const lap_shader_sets *all, lap_shader_set set) {
    return members_of(all, set).edits;
}

void lap_shader_sets_free(lap_shader_sets *all) {
    lap_free(&heap, all->ids.items);
    lap_free(&heap, all->members.items);
    lap_free(&heap, all->words.items);
    lap_free(&heap, all->by_shader.slots);
    lap_free(&heap, all->by_words.slots);
    lap_free(&heap, all->by_pair.slots);
}
