/* The part of a row's name that says which code ran: "blur @3fa9c2e", or with specialization
 * constants "blur @3fa9c2e.7e1b". The rest of the name is its stem.
 *
 * A recording always holds the tag, so a name does not depend on what else a program builds, or
 * when. What shows rows to people leaves it out where the stem is enough. */
#ifndef LAP_TIMELINE_SHADER_TAG_H
#define LAP_TIMELINE_SHADER_TAG_H

#include "base/names.h"

/* Baselines hold these, so neither they nor the hashes that they are cut from may change. */
typedef struct lap_shader_tag {
    bool present, specialized;
    uint32_t code, constants; /* Zero without the flag. */
} lap_shader_tag;

/* From hashes of a pipeline's code, and of its specialization constants or else 0. */
lap_shader_tag lap_make_shader_tag(uint64_t code, uint64_t constants);

typedef struct lap_name_text {
    char text[LAP_MAX_NAME_BYTES + 1];
} lap_name_text;

/* A stem that leaves no room for the tag is shortened. */
lap_name_text lap_join_shader_tag(const char *stem, lap_shader_tag tag);

typedef struct lap_found_tag {
    lap_shader_tag tag;
    const char *begin, *end; /* With the space before it. NULL if there is none. */
} lap_found_tag;

/* The first. More of the stem may follow it, as in "blur @3fa9c2e 64x8x1". */
lap_found_tag lap_find_shader_tag(const char *text);

/* The tags of a row of several pipelines, such as "blur @3fa9c2e + sum @81d04b7", are combined. */
lap_shader_tag lap_shader_tag_of(const char *name);

/* `text` is what leads up to the tag, from the one before it. */
typedef bool lap_tag_filter(const void *user, const char *text, const char *tag);

/* Without the tags that the filter refuses. NULL refuses all. */
lap_name_text lap_keep_shader_tags(const char *name, lap_tag_filter *keeps, const void *user);

static inline lap_name_text lap_stem_of(const char *name) {
    return lap_keep_shader_tags(name, NULL, NULL);
}

#endif
