#include "cli/shaders/glsl_source.h"

#include "cli/shaders/spirv_build.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_INCLUDES = 1024,
    MOST_INCLUDE_DEPTH = 32,
    MOST_BYTES = 16 << 20,
    HEADER_BYTES = 20,
    OP_MODULE_PROCESSED = 330
};

static const char next_file[] = "\n#line 1 \"";
/* SPIR-V 1.0 has no such instruction, so there glslang starts the source with these comments. */
static const char processed[] = "// OpModuleProcessed ";

typedef struct joiner {
    const char *source;
    lap_content module;
    LAP_ARRAY(char) text;
    size_t includes;
    bool failed;
} joiner;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void put(joiner *to, const char *text, size_t length) {
    to->failed |= to->text.count + length > MOST_BYTES ||
                  !LAP_RESERVE(&(gpulap_allocator){0}, to->text, to->text.count + length + 1);
    if (to->failed)
        return;
    memcpy(to->text.items + to->text.count, text, length);
    to->text.items[to->text.count += length] = '\0';
}

static void put_text(joiner *to, const char *text) {
    put(to, text, strlen(text));
}

/* Of an option such as "define-macro N=4". */
static void put_define(joiner *to, const char *option, size_t length) {
    static const char lead[] = "define-macro ";
    if (length <= strlen(lead) || !starts_with(option, lead))
        return;
    const char *name = option + strlen(lead), *end = option + length;
    const char *equals = memchr(name, '=', (size_t)(end - name));
    put_text(to, "#define ");
    put(to, name, (size_t)((equals ? equals : end) - name));
    if (equals) {
        put_text(to, " ");
        put(to, equals + 1, (size_t)(end - equals - 1));
    }
    put_text(to, "\n");
}

static const char *after_line(const char *line) {
    size_t length = strcspn(line, "\n");
    return line + length + (line[length] == '\n');
}

static void put_defines(joiner *to) {
    for (const char *line = to->source; starts_with(line, processed); line = after_line(line))
        put_define(to, line + strlen(processed), strcspn(line, "\n") - strlen(processed));
    lap_content module = to->module;
    for (size_t at = HEADER_BYTES, bytes; at + sizeof(uint32_t) <= module.size; at += bytes) {
        uint32_t first;
        memcpy(&first, module.bytes + at, sizeof first);
        bytes = (first >> 16) * sizeof first;
        if (bytes == 0 || bytes > module.size - at)
            return;
        const char *option = module.bytes + at + sizeof first;
        if ((first & 0xFFFF) == OP_MODULE_PROCESSED)
            put_define(to, option, strnlen(option, bytes - sizeof first));
    }
}

/* The text of the file that a line includes, or NULL. glslang names it by the path that it found.
 */
static const char *included_by(const joiner *in, const char *line) {
    line += strspn(line, " \t");
    if (!starts_with(line, "#include"))
        return NULL;
    const char *name = line + strcspn(line, "\"<\n");
    if (*name != '"' && *name != '<')
        return NULL;
    size_t length = strcspn(++name, "\">\n");
    for (const char *at = in->source; (at = strstr(at, next_file));) {
        at += strlen(next_file);
        size_t whole = strcspn(at, "\"\n");
        if (whole >= length && strncmp(at + whole - length, name, length) == 0 &&
            (whole == length || strchr("/\\", at[whole - length - 1])))
            return after_line(at);
    }
    return NULL;
}

/* The files that are open. One that includes itself has a guard, and adds nothing. */
typedef struct open_file {
    const char *text;
    const struct open_file *includer;
    int depth;
} open_file;

static void put_file(joiner *to, const open_file *file) {
    for (const open_file *outer = file->includer; outer; outer = outer->includer)
        if (outer->text == file->text)
            return;
    to->failed |= ++to->includes > MOST_INCLUDES || file->depth > MOST_INCLUDE_DEPTH;
    const char *end = strstr(file->text, next_file);
    end = end ? end : file->text + strlen(file->text);
    for (const char *line = file->text; line < end && !to->failed; line = after_line(line)) {
        const char *included = included_by(to, line);
        if (included) {
            put_file(to, &(open_file){included, file, file->depth + 1});
            continue;
        }
        put(to, line, strcspn(line, "\n"));
        put_text(to, "\n");
        if (!file->includer && starts_with(line + strspn(line, " \t"), "#version"))
            put_defines(to);
    }
}

lap_content lap_make_glsl_whole(const char *source, lap_content module, unsigned minor_version) {
    joiner all = {.source = source, .module = module};
    const char *start = source;
    while (starts_with(start, processed))
        start = after_line(start);
    if (start != source && starts_with(start, "#line 1\n"))
        start = after_line(start);
    char comment[32];
    snprintf(comment, sizeof comment, "// SPIR-V" LAP_VERSION_LEAD "%u\n", minor_version);
    if (!starts_with(start, "// SPIR-V" LAP_VERSION_LEAD))
        put_text(&all, comment);
    put_file(&all, &(open_file){.text = start});
    if (!all.failed)
        return (lap_content){all.text.items, all.text.count};
    free(all.text.items);
    return (lap_content){0};
}
