#include "cli/shaders/spirv_build.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    HEADER_BYTES = 20,
    MINOR_VERSION_BYTE = 5,
    SUBGROUPS_VERSION = 3,
    NEWEST_VERSION = 6
};

/* By the minor version of SPIR-V. */
static const char *const vulkan_versions[] = {"vulkan1.0", "vulkan1.1", "vulkan1.1", "vulkan1.1",
                                              "vulkan1.2", "vulkan1.2", "vulkan1.3"};

static const struct {
    const char *stage, *glslang_stage, *ending;
} stages[] = {{"compute", "comp", ".comp"},
              {"vertex", "vert", ".vert"},
              {"fragment", "frag", ".frag"},
              {"geometry", "geom", ".geom"},
              {"tessellation control", "tesc", ".tesc"},
              {"tessellation evaluation", "tese", ".tese"},
              {"task", "task", ".glsl"},
              {"mesh", "mesh", ".glsl"},
              {"ray generation", "rgen", ".glsl"},
              {"any hit", "rahit", ".glsl"},
              {"closest hit", "rchit", ".glsl"},
              {"miss", "rmiss", ".glsl"},
              {"intersection", "rint", ".glsl"},
              {"callable", "rcall", ".glsl"}};

static size_t index_of_stage(const char *stage) {
    size_t index = LAP_COUNT(stages) - 1;
    while (index > 0 && strcmp(stages[index].stage, stage) != 0)
        index--;
    return index;
}

const char *lap_glsl_ending_of(const char *stage) {
    return stages[index_of_stage(stage)].ending;
}

static bool is_module(lap_content content) {
    return content.size >= HEADER_BYTES && content.size % 4 == 0 &&
           memcmp(content.bytes, "\x03\x02\x23\x07", 4) == 0;
}

unsigned lap_spirv_minor_version(lap_content module) {
    unsigned minor = is_module(module) ? (unsigned char)module.bytes[MINOR_VERSION_BYTE] : 0;
    return LAP_MIN(minor, NEWEST_VERSION);
}

static unsigned version_for(const char *text, lap_content original) {
    const char *lead = strstr(text, LAP_VERSION_LEAD);
    unsigned stated = lead ? (unsigned)(lead[strlen(LAP_VERSION_LEAD)] - '0') : ~0U;
    return stated <= NEWEST_VERSION ? stated : lap_spirv_minor_version(original);
}

lap_tool_outcome lap_compile_glsl(lap_content text, const lap_listed_shader *listed,
                                  unsigned minor_version, const char *folder, lap_content *module,
                                  lap_words *message) {
    lap_words spirv = lap_say("spirv1.%u", minor_version);
    char includes[LAP_PATH_BYTES];
    snprintf(includes, sizeof includes, "-I%s", folder ? folder : "");
    return lap_run_tool((const char *[]){"glslangValidator", "--stdin", "--quiet", "-g", "-S",
                                         stages[index_of_stage(listed->stage)].glslang_stage,
                                         "--target-env", vulkan_versions[minor_version],
                                         "--target-env", spirv.text, "-e", listed->entry_point,
                                         "--source-entrypoint", "main", "-o", LAP_TOOL_OUTPUT,
                                         folder ? includes : NULL, NULL},
                        text, module, message);
}

/* The line of the assembly that a tool means. spirv-as does not count the line breaks within
 * strings, and spirv-val counts only the lines that have an instruction. 0 if there is none. */
static size_t line_in_assembly(const char *text, size_t counted, bool instructions_only) {
    size_t line = 1;
    bool quoted = false, starts = true;
    for (const char *at = text; *at; at++) {
        if (starts && (!instructions_only || !strchr(";\n", at[strspn(at, " \t")])) &&
            --counted == 0)
            return line;
        if (!quoted && *at == ';')
            at += strcspn(at, "\n");
        else if (quoted && *at == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
        if (!*at)
            break;
        line += *at == '\n';
        starts = *at == '\n' && !quoted;
    }
    return 0;
}

/* A tool's first error, on one line. */
typedef struct complaint {
    size_t line; /* As the tool counts, or 0. */
    lap_words text;
} complaint;

/* They print "error: 12: 5: TEXT", "error: line 12: TEXT" or "ERROR: stdin:12: TEXT". */
static complaint first_complaint(const char *message) {
    static const char *const leads[] = {"error: line ",
                                        "error: ", "ERROR: stdin:", "ERROR: 0:", "ERROR: "};
    complaint first = {0};
    const char *at = strstr(message, "ERROR: ");
    at = at ? at : message;
    for (size_t index = 0; index < LAP_COUNT(leads); index++)
        if (strncmp(at, leads[index], strlen(leads[index])) == 0) {
            at += strlen(leads[index]);
            break;
        }
    for (size_t digits; (digits = strspn(at, "0123456789")) && at[digits] == ':';
         at += digits + 1 + strspn(at + digits + 1, " "))
        first.line = first.line ? first.line : strtoul(at, NULL, 10);
    size_t length = strcspn(at, "\n");
    while (length > 0 && at[length - 1] == ' ')
        length--;
    first.text = lap_say("%.*s", (int)length, at);
    return first;
}

static lap_words fail(const lap_edited_file *file, size_t line, const char *how, const char *why) {
    return lap_say("%s%s: the edit %s: %s", file->path, line ? lap_say(":%zu", line).text : "", how,
                   why);
}

static lap_content translate(const lap_edited_file *file, const char *text, bool is_assembly,
                             const char *folder, lap_words *failure) {
    lap_content source = {(char *)text, strlen(text)}, module;
    unsigned version = version_for(text, file->original);
    lap_words message, environment = lap_say("spv1.%u", version);
    if (strstr(text, "GL_KHR_shader_subgroup"))
        version = LAP_MAX(version, SUBGROUPS_VERSION);
    lap_tool_outcome outcome =
        is_assembly ? lap_run_tool((const char *[]){"spirv-as", "--target-env", environment.text,
                                                    "-o", LAP_TOOL_OUTPUT, "-", NULL},
                                   source, &module, &message)
                    : lap_compile_glsl(source, &file->listed, version, folder, &module, &message);
    complaint first = first_complaint(message.text);
    if (outcome == LAP_TOOL_NOT_RUN)
        *failure = fail(file, 0, "cannot be built", message.text);
    else if (outcome == LAP_TOOL_REFUSED && is_assembly)
        *failure = fail(file, line_in_assembly(text, first.line, false), "does not assemble",
                        first.text.text);
    else if (outcome == LAP_TOOL_REFUSED)
        *failure = fail(file, first.line, "does not compile", first.text.text);
    return module;
}

/* By Vulkan's rules with its optional layouts, or else by those of SPIR-V alone. */
static lap_tool_outcome validate(lap_content module, bool for_vulkan, lap_words *message) {
    unsigned version = lap_spirv_minor_version(module);
    lap_words universal = lap_say("spv1.%u", version);
    lap_content nothing;
    lap_tool_outcome outcome = lap_run_tool(
        (const char *[]){"spirv-val", "--target-env",
                         for_vulkan ? vulkan_versions[version] : universal.text,
                         for_vulkan ? "--scalar-block-layout" : "--skip-block-layout",
                         "--workgroup-scalar-block-layout", "--allow-localsizeid", "-", NULL},
        module, &nothing, message);
    free(nothing.bytes);
    return outcome;
}

static bool refuses_original(const lap_edited_file *file, bool for_vulkan) {
    lap_words message;
    return file->original.bytes &&
           validate(file->original, for_vulkan, &message) == LAP_TOOL_REFUSED;
}

/* Programs do ship modules that break a rule of Vulkan's, and their edits may then do so too. */
static bool is_valid(const lap_edited_file *file, lap_content module, const char *assembly,
                     lap_words *failure) {
    lap_words message;
    lap_tool_outcome outcome = validate(module, true, &message);
    bool lenient = outcome == LAP_TOOL_REFUSED && refuses_original(file, true);
    if (lenient)
        outcome = validate(module, false, &message);
    complaint first = first_complaint(message.text);
    if (outcome == LAP_TOOL_NOT_RUN)
        *failure = fail(file, 0, "cannot be validated", message.text);
    else if (outcome == LAP_TOOL_REFUSED && lenient && refuses_original(file, false))
        *failure = fail(file, 0,
                        "cannot be validated, since spirv-val rejects the original too and may be "
                        "too old",
                        first.text.text);
    else if (outcome == LAP_TOOL_REFUSED)
        *failure = fail(file, assembly ? line_in_assembly(assembly, first.line, true) : 0,
                        "is not valid SPIR-V", first.text.text);
    return outcome == LAP_TOOL_SUCCEEDED;
}

lap_content lap_build_spirv(const lap_edited_file *file, const char *text, const char *folder,
                            lap_words *failure) {
    const char *ending = lap_shader_ending_of(file->listed.file);
    bool is_assembly = ending && strcasecmp(ending, ".spvasm") == 0;
    lap_content module = {0};
    if (text)
        module = translate(file, text, is_assembly, folder, failure);
    else if (!is_module(file->content))
        *failure = fail(file, 0, "is not valid SPIR-V", "it is not a whole module in binary form");
    else if ((module.bytes = malloc(file->content.size + 1)))
        memcpy(module.bytes, file->content.bytes, (module.size = file->content.size) + 1);
    else
        *failure = lap_say("out of memory");
    if (module.bytes && is_valid(file, module, is_assembly ? text : NULL, failure))
        return module;
    free(module.bytes);
    return (lap_content){0};
}
