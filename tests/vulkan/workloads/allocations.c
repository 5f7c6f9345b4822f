/* Counts the layer's allocations, by standing in for the C library's allocator. */
#include "script.h"

#include <link.h>
#include <stdatomic.h>
#include <stdint.h>

static uintptr_t layer_begin, layer_end;
static _Atomic long allocations;

static int find_layer(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size;
    (void)unused;
    if (!strstr(library->dlpi_name, "libgpulap-vulkan"))
        return 0;
    layer_begin = library->dlpi_addr;
    for (const ElfW(Phdr) *part = library->dlpi_phdr;
         part < library->dlpi_phdr + library->dlpi_phnum; part++)
        if (part->p_type == PT_LOAD)
            layer_end = layer_begin + part->p_vaddr + part->p_memsz;
    return 1;
}

/* Prints how many its block made. A sanitizer has its own allocator, and then none are seen. */
STEP(allocations) {
    dl_iterate_phdr(find_layer, NULL);
    long before = allocations;
    run_steps(self->block);
    printf("allocations %ld\n", allocations - before);
}

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

#if !defined(SANITIZED) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

static void count(const void *caller) {
    if ((uintptr_t)caller >= layer_begin && (uintptr_t)caller < layer_end)
        allocations++;
}

#define STAND_IN(name, parameters, ...)                                                            \
    void *real_##name parameters __asm__("__libc_" #name);                                         \
    __attribute__((visibility("default"))) void *own_##name parameters __asm__(#name);             \
    void *own_##name parameters {                                                                  \
        count(__builtin_return_address(0));                                                        \
        return real_##name(__VA_ARGS__);                                                           \
    }

STAND_IN(malloc, (size_t bytes), bytes)
STAND_IN(calloc, (size_t items, size_t bytes), items, bytes)
STAND_IN(realloc, (void *old, size_t bytes), old, bytes)

#endif
