/* Any text and any module give one file of bounded size, or none. The first NUL parts the two. */
#include "cli/shaders/glsl_source.h"

#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *source = strndup((const char *)data, size);
    size_t rest = source ? size - strlen(source) : 0;
    lap_content module = {malloc(rest + !rest), rest};
    if (source && module.bytes) {
        memcpy(module.bytes, data + size - rest, rest);
        lap_content whole = lap_make_glsl_whole(source, module, 0);
        if (whole.bytes && strlen(whole.bytes) != whole.size)
            abort();
        free(whole.bytes);
    }
    free(module.bytes);
    free(source);
    return 0;
}
