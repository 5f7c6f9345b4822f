#include "vulkan/spirv_source.h"

#include "base/memory.h"
#include "vulkan/spirv_words.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

typedef struct source {
    char *text;
    size_t length, most;
} source;

static void put(source *to, lap_label part) {
    size_t length = LAP_MIN(part.length, to->most - to->length);
    if (to->text)
        memcpy(to->text + to->length, part.text, length);
    to->length += length;
}

static void put_file(source *to, lap_label name, lap_label text) {
    static const char before[] = "\n#line 1 \"", after[] = "\"\n";
    if (to->length > 0 && text.length > 0) {
        put(to, (lap_label){before, strlen(before)});
        put(to, name);
        put(to, (lap_label){after, strlen(after)});
    }
    put(to, text);
}

/* The id of NonSemantic.Shader.DebugInfo, in any of its versions; or 0. */
static uint32_t debug_info_of(const lap_spirv *module) {
    static const char prefix[] = "NonSemantic.Shader.DebugInfo.";
    for (instruction each = in_preamble(module, 0); each.words;
         each = in_preamble(module, each.next)) {
        lap_label name = each.op == SpvOpExtInstImport ? text_operand(each, 1) : (lap_label){0};
        if (name.length >= strlen(prefix) && memcmp(name.text, prefix, strlen(prefix)) == 0)
            return operand(each, 0);
    }
    return 0;
}

/* Its own operands start at 4. */
static bool is_debug_info(instruction each, uint32_t set, uint32_t which) {
    return each.op == SpvOpExtInst && operand(each, 2) == set && operand(each, 3) == which;
}

static void put_debug_info(source *to, const lap_spirv *module, uint32_t set) {
    for (instruction each = in_preamble(module, 0); each.words;
         each = in_preamble(module, each.next))
        if (is_debug_info(each, set, NonSemanticShaderDebugInfo100DebugSource))
            put_file(to, string_of(module, operand(each, 4)), string_of(module, operand(each, 5)));
        else if (is_debug_info(each, set, NonSemanticShaderDebugInfo100DebugSourceContinued))
            put(to, string_of(module, operand(each, 4)));
}

size_t lap_spirv_source(const lap_spirv *module, char *text) {
    /* A module could name one string again and again. */
    source all = {text, 0, module->words * WORD_BYTES * 4};
    for (instruction each = in_preamble(module, 0); each.words;
         each = in_preamble(module, each.next))
        if (each.op == SpvOpSource)
            put_file(&all, string_of(module, operand(each, 2)), text_operand(each, 3));
        else if (each.op == SpvOpSourceContinued)
            put(&all, text_operand(each, 0));
    uint32_t set = all.length == 0 ? debug_info_of(module) : 0;
    if (set)
        put_debug_info(&all, module, set);
    return all.length;
}

const char *lap_spirv_language(const lap_spirv *module) {
    /* The headers may be too old to name the last two. */
    static const char *const names[] = {[SpvSourceLanguageESSL] = "glsl",
                                        [SpvSourceLanguageGLSL] = "glsl",
                                        [SpvSourceLanguageHLSL] = "hlsl",
                                        [10] = "wgsl",
                                        [11] = "slang"};
    uint32_t set = debug_info_of(module);
    for (instruction each = in_preamble(module, 0); each.words;
         each = in_preamble(module, each.next)) {
        uint32_t language = each.op == SpvOpSource ? operand(each, 0) : 0;
        if (is_debug_info(each, set, NonSemanticShaderDebugInfo100DebugCompilationUnit))
            language = operand(constant_of(module, operand(each, 7)), 2);
        if (language < LAP_COUNT(names) && names[language])
            return names[language];
    }
    return "";
}
