/* What a run with edited shaders, or a checking run, asks of C. Only the command's build of the
 * timing module has this file. A result that is text lasts until the next call. */
#include "base/hash.h"
#include "profiler/profiler.h"
#include "watch/wgsl.h"
#include "watch/wgsl_bindings.h"
#include "web/wasm.h"
#include "web/watching.h"

#include <string.h>

LAP_EXPORT(double, openFrame, void) {
    return (double)lap_framing_frames_ended(lap_web_framing());
}

static const char *spelt(uint64_t id) {
    static lap_spelt_id latest;
    latest = lap_spell_id(id);
    return latest.text;
}

LAP_EXPORT(const char *, shaderId, const char *code) {
    return spelt(lap_hash_text(code));
}

/* three.js puts a node's number after these in the names that it makes up. The number depends on
 * all that the page has made so far, and so on the order in which its files arrive. */
static size_t numbered_prefix_length(const char *text) {
    static const char *const prefixes[] = {"NodeBuffer_", "WorkgroupArray_"};
    for (size_t index = 0; index < LAP_COUNT(prefixes); index++)
        if (*text == *prefixes[index] && !strncmp(text, prefixes[index], strlen(prefixes[index])))
            return strlen(prefixes[index]);
    return 0;
}

/* The hash that the code would have if those nodes were numbered in order of appearance. */
LAP_EXPORT(const char *, renumberedId, const char *code) {
    uint64_t hash = LAP_EMPTY_HASH, seen[256];
    size_t seen_count = 0;
    while (*code) {
        size_t prefix = numbered_prefix_length(code);
        size_t digits = prefix ? strspn(code + prefix, "0123456789") : 0;
        if (!digits || seen_count == LAP_COUNT(seen)) {
            hash = lap_hash_more(hash, code++, 1);
            continue;
        }
        size_t place = 0;
        seen[seen_count] = lap_hash_bytes(code + prefix, digits);
        while (seen[place] != seen[seen_count])
            place++;
        seen_count += place == seen_count;
        hash = lap_hash_more(lap_hash_more(hash, code, prefix), &place, sizeof place);
        code += prefix + digits;
    }
    return spelt(hash);
}

/* A pipeline's stage then finds this entry in the catalog. */
LAP_EXPORT(void, addEditedShader, const char *label, const char *code, const char *original) {
    uint64_t replaces;
    if (lap_read_id(original, &replaces))
        lap_catalog_add_edited_shader(&lap_web_profiler->frames.catalog, label, "wgsl",
                                      lap_whole_label(code), replaces);
}

/* Cut to the 53 bits of a number. The entry point may be empty if the stage has only one. */
LAP_EXPORT(double, entryPointId, const char *code, const char *entry_point, const char *stage) {
    lap_label whole = lap_whole_label(code), name = lap_whole_label(entry_point);
    if (lap_label_length(name) == 0)
        name = lap_wgsl_entry_point(whole, stage);
    return (double)(lap_wgsl_entry_point_id(whole, name) >> 11);
}

/* No device allows a stage this many. */
static lap_wgsl_binding written[256];

/* Returns their number. The three functions that follow read them. */
LAP_EXPORT(size_t, listWrittenBindings, const char *code, const char *entry_point) {
    size_t count = lap_wgsl_written_bindings(lap_whole_label(code), lap_whole_label(entry_point),
                                             written, LAP_COUNT(written));
    return LAP_MIN(count, LAP_COUNT(written));
}

LAP_EXPORT(uint32_t, writtenGroup, size_t index) {
    return written[index].group;
}

LAP_EXPORT(uint32_t, writtenBinding, size_t index) {
    return written[index].binding;
}

LAP_EXPORT(const char *, writtenLayout, size_t index) {
    return written[index].layout;
}
