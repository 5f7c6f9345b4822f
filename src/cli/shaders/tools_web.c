#include "cli/shaders/tools.h"

lap_tool_outcome lap_run_tool(const char *const *arguments, lap_content input, lap_content *output,
                              lap_words *message) {
    (void)input;
    *output = (lap_content){0};
    *message = lap_say("only the native gpulap command can run %s", arguments[0]);
    return LAP_TOOL_NOT_RUN;
}
