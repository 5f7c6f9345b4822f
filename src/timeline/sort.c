#include "timeline/sort.h"

#include "base/memory.h"

#include <math.h>

typedef bool (*ordering)(const void *, const void *);

static void swap(char *a, char *b, size_t size) {
    for (size_t at = 0; at < size; at++) {
        char kept = a[at];
        a[at] = b[at];
        b[at] = kept;
    }
}

static void sift_down(char *heap, size_t node, size_t count, size_t size, ordering before) {
    for (size_t child; (child = 2 * node + 1) < count; node = child) {
        if (child + 1 < count && before(heap + child * size, heap + (child + 1) * size))
            child++;
        if (!before(heap + node * size, heap + child * size))
            return;
        swap(heap + node * size, heap + child * size, size);
    }
}

void lap_sort(void *items, size_t count, size_t size, ordering before) {
    char *heap = items;
    size_t ordered = 1;
    while (ordered < count && !before(heap + ordered * size, heap + (ordered - 1) * size))
        ordered++;
    if (ordered >= count)
        return;
    for (size_t node = count / 2; node-- > 0;)
        sift_down(heap, node, count, size, before);
    while (--count > 0) {
        swap(heap, heap + count * size, size);
        sift_down(heap, 0, count, size, before);
    }
}

static bool is_less(const void *a, const void *b) {
    return *(const double *)a < *(const double *)b;
}

void lap_sort_values(double *values, size_t count) {
    lap_sort(values, count, sizeof *values, is_less);
}

double lap_quantile(const double *sorted, size_t count, double share) {
    size_t rank = (size_t)ceil(share * (double)count);
    return sorted[LAP_MIN(LAP_MAX(rank, 1), count) - 1];
}

double lap_median(double *values, size_t count) {
    lap_sort_values(values, count);
    return lap_quantile(values, count, 0.5);
}
