#include "timeline/namesakes.h"

#include "base/hash.h"
#include "timeline/sort.h"

#include <stdlib.h>
#include <string.h>

/* Hashes of a pipeline's name and of its tag. */
typedef struct lap_namesake {
    uint64_t name, tag;
    size_t set;
} lap_namesake;

/* Of the pipeline whose name ends the text. A row of several has " + " between them. */
static uint64_t hash_last_name(const char *text, const char *end) {
    static const char plus[] = " + ";
    for (const char *at; (at = strstr(text, plus)) && at + strlen(plus) <= end;)
        text = at + strlen(plus);
    return lap_hash_bytes(text, (size_t)(end - text));
}

static bool add(lap_namesakes *all, lap_namesake item, const gpulap_allocator *allocator) {
    lap_namesake *added = LAP_PUSH(allocator, all->items);
    if (added)
        *added = item;
    return added != NULL;
}

bool lap_add_namesakes(lap_namesakes *all, const char *name, size_t set,
                       const gpulap_allocator *allocator) {
    lap_found_tag found = lap_find_shader_tag(name);
    if (!found.tag.present)
        return add(all, (lap_namesake){hash_last_name(name, name + strlen(name)), 0, set},
                   allocator);
    for (; found.tag.present; found = lap_find_shader_tag(name = found.end)) {
        uint64_t tag = lap_hash_bytes(found.begin, (size_t)(found.end - found.begin));
        if (!add(all, (lap_namesake){hash_last_name(name, found.begin), tag, set}, allocator))
            return false;
    }
    return true;
}

static int by_name(const void *first, const void *second) {
    const lap_namesake *one = first, *other = second;
    return (one->name > other->name) - (one->name < other->name);
}

static bool comes_before(const void *first, const void *second) {
    const lap_namesake *one = first, *other = second;
    return one->name != other->name ? one->name < other->name : one->set < other->set;
}

/* Keeps only names that have several tags in a set. */
void lap_settle_namesakes(lap_namesakes *all) {
    lap_namesake *items = all->items.items;
    size_t count = all->items.count;
    lap_sort(items, count, sizeof *items, comes_before);
    all->items.count = 0;
    for (size_t at = 0; at + 1 < count; at++)
        if (!comes_before(&items[at], &items[at + 1]) && items[at].tag != items[at + 1].tag)
            items[all->items.count++] = items[at];
}

static bool is_shared(const void *all, const char *text, const char *tag) {
    const lap_namesakes *namesakes = all;
    lap_namesake wanted = {.name = hash_last_name(text, tag)};
    return namesakes->items.count > 0 &&
           bsearch(&wanted, namesakes->items.items, namesakes->items.count, sizeof wanted, by_name);
}

lap_name_text lap_name_to_show(const lap_namesakes *all, const char *name) {
    return lap_keep_shader_tags(name, is_shared, all);
}
