#include "queue/footprint.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int shed(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    /* The C library's own, which are known not to have been patched in memory. */
    const char *name = object->dlpi_name;
    if (!strstr(name, "/libc.so") && !strstr(name, "/libm.so") && !strstr(name, "/ld-"))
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
