/* Memory that lasts while a plan is made. */
#include "graph/planning.h"

void *lap_scratch(lap_planning *planning, size_t count, size_t size) {
    const gpulap_allocator *allocator = &planning->model->allocator;
    void *block = NULL;
    if (!planning->starved &&
        LAP_RESERVE(allocator, planning->scratch, planning->scratch.count + 1))
        block = lap_allocate(allocator, (count + 1) * size);
    if (block)
        return planning->scratch.items[planning->scratch.count++] = block;
    planning->starved = true;
    return lap_fail(planning->error, GPULAP_ERROR_MEMORY, "out of memory");
}

bool lap_drop_scratch(lap_planning *planning, size_t mark) {
    while (planning->scratch.count > mark)
        lap_free(&planning->model->allocator, planning->scratch.items[--planning->scratch.count]);
    return !planning->starved;
}
