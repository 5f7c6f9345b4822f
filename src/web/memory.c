/* Room for what TypeScript hands to either module. */
#include "web/wasm.h"

#include <stdlib.h>

LAP_EXPORT(void *, allocate, size_t bytes) {
    return malloc(bytes);
}

LAP_EXPORT(void, free, void *block) {
    free(block);
}
