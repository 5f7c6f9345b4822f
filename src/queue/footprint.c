#include "queue/footprint.h"

#include "base/memory.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The program, which has no name here, and the libraries that it is linked with. Any other may have
 * been patched in memory. */
static bool is_unpatched(const char *name) {
    static const char *const known[] = {"/libc.so", "/libm.so", "/ld-", "/libz.so", "/libyajl.so"};
    for (size_t index = 0; index < LAP_COUNT(known); index++)
        if (strstr(name, known[index]))
            return true;
    return !*name;
}

static int shed(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    if (!is_unpatched(object->dlpi_name))
        return 0;
    uintptr_t page = (uintptr_t)getpagesize();
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++) {
        uintptr_t begin = (object->dlpi_addr + part->p_vaddr + page - 1) / page * page;
        uintptr_t end = (object->dlpi_addr + part->p_vaddr + part->p_filesz) / page * page;
        if (part->p_type == PT_LOAD && !(part->p_flags & PF_W) && begin < end)
            madvise((void *)begin, end - begin, MADV_DONTNEED); /* NOLINT(*-int-to-ptr) */
    }
    return 0;
}

void lap_shed_startup_pages(void) {
    dl_iterate_phdr(shed, NULL);
}
