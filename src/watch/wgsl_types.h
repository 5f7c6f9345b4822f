/* How a WGSL type lies in a storage buffer. */
#ifndef LAP_WATCH_WGSL_TYPES_H
#define LAP_WATCH_WGSL_TYPES_H

#include "outputs/layout.h"
#include "watch/wgsl_module.h"

/* For the type at the start of the text. The layout is left empty unless it is certain. */
void lap_layout_of_wgsl_type(const lap_wgsl_module *module, lap_label text,
                             char layout[LAP_LAYOUT_BYTES]);

#endif
