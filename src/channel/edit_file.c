/* The file holds a count, the edits without their pointers, and then each one's padded code. */
#include "channel/edit_file.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* With room for the NUL. */
static size_t padded(size_t size) {
    return (size / sizeof(uint64_t) + 1) * sizeof(uint64_t);
}

bool lap_write_edit_file(const char *path, lap_edits edits) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    fwrite(&(uint64_t){edits.count}, sizeof(uint64_t), 1, file);
    fwrite(edits.items, sizeof *edits.items, edits.count, file);
    for (const lap_edit *edit = edits.items; edit < edits.items + edits.count; edit++) {
        fwrite(edit->code, 1, edit->size, file);
        fwrite(&(uint64_t){0}, 1, padded(edit->size) - edit->size, file);
    }
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

lap_edits lap_map_edit_file(int descriptor) {
    struct stat facts;
    if (fstat(descriptor, &facts) != 0 || (size_t)facts.st_size < sizeof(uint64_t))
        return (lap_edits){0};
    size_t size = (size_t)facts.st_size;
    uint64_t *count = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
    if (count == MAP_FAILED)
        return (lap_edits){0};
    lap_edit *items = (lap_edit *)(count + 1);
    size_t at = sizeof *count + (size_t)*count * sizeof *items;
    bool whole = *count <= LAP_MAX_EDITS && at <= size;
    for (size_t index = 0; whole && index < *count; index++) {
        whole = items[index].size < size && padded(items[index].size) <= size - at;
        items[index].code = (const char *)count + at;
        at += padded(items[index].size);
    }
    if (whole)
        return (lap_edits){items, (size_t)*count};
    munmap(count, size);
    return (lap_edits){0};
}
