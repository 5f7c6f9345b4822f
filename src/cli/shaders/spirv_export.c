#include "cli/shaders/spirv_export.h"

#include "cli/shaders/glsl_source.h"
#include "cli/shaders/spirv_build.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEADER_BYTES = 20
};

lap_content lap_module_of(const lap_entry *shader) {
    const char *hex = lap_spirv_hex_of(shader);
    size_t size = strlen(hex) / 2;
    char *bytes = size ? calloc(size + 1, 1) : NULL;
    for (size_t at = 0; bytes && at < size; at++)
        bytes[at] = (char)strtoul((char[]){hex[2 * at], hex[2 * at + 1], '\0'}, NULL, 16);
    return (lap_content){bytes, size};
}

/* Without its debug information, and with its ids numbered in order. */
static lap_tool_outcome strip(lap_content module, lap_content *stripped, lap_words *message) {
    return lap_run_tool((const char *[]){"spirv-opt", "--skip-validation", "--strip-nonsemantic",
                                         "--strip-debug", "--eliminate-dead-code-aggressive",
                                         "--compact-ids", "-", "-o", LAP_TOOL_OUTPUT, NULL},
                        module, stripped, message);
}

/* A module does not record all that it was compiled with. Source that gives other code might be
 * another shader, and an edit of it would be credited with the difference. */
static bool compiles_to(lap_content text, lap_content module, const lap_listed_shader *listed,
                        lap_words *note) {
    lap_content again, one = {0}, other = {0};
    lap_words message;
    lap_tool_outcome outcome =
        lap_compile_glsl(text, listed, lap_spirv_minor_version(module), NULL, &again, &message);
    if (outcome == LAP_TOOL_SUCCEEDED &&
        (outcome = strip(module, &one, &message)) == LAP_TOOL_SUCCEEDED)
        outcome = strip(again, &other, &message);
    bool same =
        outcome == LAP_TOOL_SUCCEEDED && one.size == other.size && one.size > HEADER_BYTES &&
        !memcmp(one.bytes + HEADER_BYTES, other.bytes + HEADER_BYTES, one.size - HEADER_BYTES);
    if (!same)
        *note = lap_say("Some shaders have GLSL source but are written as assembly, because %s.",
                        outcome == LAP_TOOL_NOT_RUN
                            ? message.text
                            : "glslangValidator does not compile that source to the same code");
    free(again.bytes);
    free(one.bytes);
    free(other.bytes);
    return same;
}

static bool export_glsl(const lap_entry *shader, lap_content module,
                        const lap_listed_shader *listed, lap_content *content, lap_words *note) {
    if (strcmp(shader->type, "glsl") != 0)
        return false;
    *content = lap_make_glsl_whole(shader->code, module, lap_spirv_minor_version(module));
    if (content->bytes && compiles_to(*content, module, listed, note))
        return true;
    free(content->bytes);
    return false;
}

const char *lap_export_spirv(const lap_entry *shader, const lap_listed_shader *listed,
                             lap_content *content, lap_words *note) {
    lap_content module = lap_module_of(shader);
    lap_words message;
    const char *ending = ".spvasm";
    if (!module.bytes) {
        *content = module;
        return ending;
    }
    if (export_glsl(shader, module, listed, content, note)) {
        free(module.bytes);
        return lap_glsl_ending_of(listed->stage);
    }
    lap_tool_outcome outcome =
        lap_run_tool((const char *[]){"spirv-dis", "--no-color", "-o", LAP_TOOL_OUTPUT, "-", NULL},
                     module, content, &message);
    if (outcome == LAP_TOOL_SUCCEEDED) {
        free(module.bytes);
        return ending;
    }
    *note = lap_say("Some shaders are written as binary modules, because %s.",
                    outcome == LAP_TOOL_NOT_RUN ? message.text
                                                : "spirv-dis cannot read them and may be too old");
    *content = module;
    return ".spv";
}
