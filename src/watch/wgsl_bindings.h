/* What a WGSL shader declares of its storage buffers and storage textures. */
#ifndef LAP_WATCH_WGSL_BINDINGS_H
#define LAP_WATCH_WGSL_BINDINGS_H

#include "base/names.h"
#include "outputs/layout.h"

typedef struct lap_wgsl_binding {
    uint32_t group, binding;
    char layout[LAP_LAYOUT_BYTES]; /* Empty for a texture, or if the type is unknown. */
} lap_wgsl_binding;

/* Lists the bindings that the entry point, or a function that it calls, may write. With an empty
 * entry point, it lists those that any function may write. Returns their number, of which only the
 * first `capacity` are filled in. */
size_t lap_wgsl_written_bindings(lap_label code, lap_label entry_point, lap_wgsl_binding *bindings,
                                 size_t capacity);

/* A hash of the entry point's name and of the module's code. It leaves out comments, spacing, and
 * the functions that the entry point does not call, so an edit of those does not change it. */
uint64_t lap_wgsl_entry_point_id(lap_label code, lap_label entry_point);

#endif
