/* Linked under AddressSanitizer only. Drivers keep memory in globals, which would look leaked once
 * they were unloaded, and in reports that could name no library. */
#include <dlfcn.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's is reserved. */
__attribute__((visibility("default"))) int dlclose(void *library) {
    (void)library;
    return 0;
}
