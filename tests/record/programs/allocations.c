/* Counts what the statically linked capture library allocates. WebGPU is a shared library, so the
 * linker's --wrap leaves its own calls out. */
#include "script.h"

static _Atomic size_t allocations;

#define COUNT(function, parameters, ...)                                                           \
    void *real_##function parameters __asm__("__real_" #function);                                 \
    void *counted_##function parameters __asm__("__wrap_" #function);                              \
    void *counted_##function parameters {                                                          \
        allocations++;                                                                             \
        return real_##function(__VA_ARGS__);                                                       \
    }

COUNT(malloc, (size_t size), size)
COUNT(calloc, (size_t count, size_t size), count, size)
COUNT(realloc, (void *block, size_t size), block, size)

STEP(count_allocations) {
    printf("allocations %zu\n", allocations);
}
