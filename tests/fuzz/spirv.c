/* Any bytes are read as a module or refused, and each text that is read lies within them. */
#include "vulkan/spirv_needs.h"
#include "vulkan/spirv_source.h"
#include "vulkan/spirv_uses.h"

#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

static void check_text(lap_label label, const uint8_t *code, size_t size) {
    const uint8_t *text = (const uint8_t *)label.text;
    if (label.length > 0 && (text < code || label.length > size - (size_t)(text - code) ||
                             memchr(text, 0, label.length)))
        abort();
}

/* It is as long as it was said to be, and holds no NUL. */
static void check_source(const lap_spirv *module) {
    size_t length = lap_spirv_source(module, NULL);
    char *text = calloc(length + !length, 1);
    if (text && (lap_spirv_source(module, text) != length || memchr(text, 0, length)))
        abort();
    free(text);
    if (!lap_spirv_language(module))
        abort();
}

/* No binding is listed twice. */
static void check_uses(const lap_spirv *module, const lap_spirv_entry_point *entry) {
    lap_spirv_uses uses = lap_spirv_uses_of(module, entry);
    const lap_spirv_use *all = uses.list.items;
    for (size_t index = 0; index < uses.list.count; index++)
        for (size_t other = 0; other < index; other++)
            if (all[index].set == all[other].set && all[index].binding == all[other].binding)
                abort();
    free(uses.list.items);
}

static void check_needs(const lap_spirv *module, const lap_spirv_entry_point *entry) {
    lap_spirv_needs needs = lap_spirv_needs_of(module, entry);
    for (size_t index = 0; index < needs.bindings.count; index++)
        if (!memchr(needs.bindings.items[index].layout.text, 0, LAP_LAYOUT_BYTES))
            abort();
    lap_free_spirv_needs(&needs);
}

static void read_module(const uint8_t *data, size_t size) {
    /* A block of its own, so that a sanitizer sees a read past its end. */
    uint8_t *code = malloc(size + !size);
    lap_spirv module;
    if (code && lap_read_spirv(memcpy(code, data, size), size, &module)) {
        check_text(module.file, code, size);
        size_t count = 0;
        for (lap_spirv_entry_point entry = {0}; lap_next_spirv_entry_point(&module, &entry);) {
            check_text(entry.name, code, size);
            check_text(entry.function, code, size);
            check_uses(&module, &entry);
            check_needs(&module, &entry);
            if (++count > size)
                abort();
        }
        for (lap_spirv_constant constant = {0}; lap_next_spirv_constant(&module, &constant);) {
            check_text(constant.name, code, size);
            if (++count > size)
                abort();
        }
        check_source(&module);
        lap_spirv_interface interface = lap_spirv_interface_of(&module);
        if (!memchr(interface.text, 0, sizeof interface.text))
            abort();
    }
    free(code);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_module(data, size);
    read_module(data, size / 2);
    return 0;
}
