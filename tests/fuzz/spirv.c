/* Any bytes are read as a module or refused, and each text that is read lies within them. */
#include "vulkan/spirv.h"

#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

static void check_text(lap_label label, const uint8_t *code, size_t size) {
    const uint8_t *text = (const uint8_t *)label.text;
    if (label.length > 0 && (text < code || label.length > size - (size_t)(text - code) ||
                             memchr(text, 0, label.length)))
        abort();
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
            if (++count > size)
                abort();
        }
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
