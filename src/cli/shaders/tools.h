/* Runs one of the Khronos tools, such as spirv-as, from the PATH. They are programs and not
 * libraries here, since the user's own are as new as the user's shaders. */
#ifndef LAP_CLI_SHADERS_TOOLS_H
#define LAP_CLI_SHADERS_TOOLS_H

#include "cli/shaders/files.h"
#include "wording/words.h"

/* The argument that names the tool's output file. */
#define LAP_TOOL_OUTPUT "/dev/fd/3"

typedef enum lap_tool_outcome {
    LAP_TOOL_SUCCEEDED,
    LAP_TOOL_REFUSED, /* The message is what it printed. */
    LAP_TOOL_NOT_RUN  /* The message is a clause that says why. */
} lap_tool_outcome;

/* The arguments end with NULL, and the input is the tool's standard input. Blocks until it ends.
 * The caller frees the output, whose bytes are NULL unless the tool succeeded. */
lap_tool_outcome lap_run_tool(const char *const *arguments, lap_content input, lap_content *output,
                              lap_words *message);

#endif
