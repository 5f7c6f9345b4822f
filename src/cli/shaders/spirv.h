/* How a shader that is not WGSL is written to a file, and how that file becomes SPIR-V again. */
#ifndef LAP_CLI_SHADERS_SPIRV_H
#define LAP_CLI_SHADERS_SPIRV_H

#include "timeline/catalog.h"
#include "wording/words.h"

/* On the heap, for the caller to free. A NUL follows the bytes. */
typedef struct lap_bytes {
    char *bytes;
    size_t size;
} lap_bytes;

/* The shader has its code. Returns the file's ending, such as ".spv", or NULL with the reason. A
 * file is taken for text unless it ends in ".spv". */
const char *lap_spirv_file_of(const lap_entry *shader, lap_bytes *content, lap_words *failure);

/* `content` is what the edited file at `path` holds, with a sweep's values filled in. A failure is
 * one line that starts with the path and, if it is known, the line: "edit/a.spvasm:12: ...". May
 * block. */
bool lap_spirv_from_file(const char *path, lap_bytes content, lap_bytes *code, lap_words *failure);

#endif
