/* Any bytes give a workgroup size or none, an entry point that lies within them, and a list of
 * written bindings. The first line is the pipeline's overrides. */
#include "watch/wgsl.h"
#include "watch/wgsl_bindings.h"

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
    lap_wgsl_entry_point_id(code, name);
    lap_wgsl_binding bindings[4];
    size_t count = lap_wgsl_written_bindings(code, name, bindings, 4);
    for (size_t index = 0; index < count && index < 4; index++)
        if (!memchr(bindings[index].layout, '\0', sizeof bindings[index].layout))
            abort();
    return 0;
}
