/* Any bytes give a workgroup size or none, and an entry point that lies within them. The first line
 * is the pipeline's overrides. */
#include "watch/wgsl.h"

#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lap_label code = {(const char *)data, size};
    const char *line_end = size ? memchr(code.text, '\n', size) : NULL;
    lap_label overrides = {code.text, line_end ? (size_t)(line_end - code.text) : size};
    lap_label name = lap_wgsl_entry_point(code, "compute");
    if (name.length > 0 &&
        (name.text < code.text || name.length > size - (size_t)(name.text - code.text)))
        abort();
    uint32_t read[3];
    bool sure = lap_wgsl_workgroup_size(code, name, overrides, read);
    for (size_t axis = 0; axis < 3; axis++)
        if ((read[axis] > 0) != sure || read[axis] > INT32_MAX)
            abort();
    return 0;
}
