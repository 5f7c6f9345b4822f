/* Any bytes can be read as the outputs of a checking run, and compared with the same bytes after
 * some at their end have changed. A run never differs from itself. */
#include "outputs/check.h"
#include "wording/output_words.h"

#include "fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    static lap_output_run runs[2];
    uint8_t *copies[2];
    for (size_t side = 0; side < 2; side++) {
        copies[side] = memcpy(malloc(size), data, size);
        for (size_t back = 1; side == 1 && back <= LAP_MIN(size, 32); back += 4)
            copies[side][size - back] ^= data[size - 1];
        lap_read_output_run(&runs[side], fmemopen(copies[side], size, "rb"));
    }
    /* Otherwise the digests would still say that the outputs are identical. */
    for (size_t index = 0; index < runs[1].outputs.count; index++) {
        lap_listed_output *output = &runs[1].outputs.items[index];
        uint32_t holder = lap_index_find(&runs[1].holders, output->key++);
        if (holder && !lap_index_find(&runs[1].holders, output->key))
            lap_index_add(&runs[1].holders, output->key, holder, &(gpulap_allocator){0});
    }
    lap_output_rules rules = {LAP_USUAL_TOLERANCE, size % 2 ? 'h' : 0};
    if (lap_check_output_runs(&runs[0], &runs[0], 0, rules).verdict == LAP_OUTPUTS_DIFFERENT)
        abort();
    lap_output_result result = lap_check_output_runs(&runs[0], &runs[1], size % 3, rules);
    lap_outputs_summary(&result);
    for (size_t index = 0; index < result.difference_count; index++)
        lap_difference_text(&result, index);
    for (size_t side = 0; side < 2; side++) {
        fclose(runs[side].file);
        lap_output_run_free(&runs[side]);
        free(copies[side]);
    }
    return 0;
}
