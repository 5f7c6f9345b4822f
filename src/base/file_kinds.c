#include "base/file_kinds.h"

#include "base/error.h"
#include "base/files.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

/* Each begins with `opening` and soon has `mark`, once white space is left out. */
static const struct {
    const char *name, *ending, *opening, *mark;
} kinds[] = {
    [LAP_RECORDING_FILE] = {"a recording", ".json", "[{\"name\":\"gpulap\"", ""},
    [LAP_BASELINE_FILE] = {"a baseline", ".json", "{\"v\":", "\"format\":\"gpulap-baseline\""},
    [LAP_PAGE_FILE] = {"one of gpulap's pages", ".html", "<!doctypehtml>", "<title>gpulap"},
    [LAP_PICTURE_FILE] = {"a PNG picture", ".png", "\x89PNG", ""}};

/* Returns the length, less white space. */
static size_t read_start(FILE *file, char *start, size_t room) {
    size_t count = fread(start, 1, room - 1, file), length = 0;
    for (size_t index = 0; index < count; index++) {
        if (!start[index] || !strchr(" \t\r\n", start[index]))
            start[length++] = start[index];
    }
    start[length] = '\0';
    return length;
}

static bool is_among(const char *path, char *const *inputs) {
    lap_file_facts facts = lap_facts_of_path(path);
    for (; inputs && *inputs; inputs++) {
        if (lap_is_one_file(facts, lap_facts_of_path(*inputs)))
            return true;
    }
    return false;
}

bool lap_is_replaceable(const char *path, lap_file_kind kind, char *const *inputs,
                        gpulap_error *error) {
    char start[4096];
    FILE *file = lap_open_file(path, LAP_OPEN_TO_READ);
    size_t length = file ? read_start(file, start, sizeof start) : 0;
    bool readable = file && !ferror(file);
    if (!readable)
        lap_fail(error, GPULAP_ERROR_FILE, "cannot write %.300s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    if (!readable)
        return false;

    size_t opening = strlen(kinds[kind].opening);
    if (length <= opening ? memcmp(start, kinds[kind].opening, length) == 0
                          : memcmp(start, kinds[kind].opening, opening) == 0 &&
                                strstr(start, kinds[kind].mark) != NULL)
        return true;
    const char *ending = strrchr(path, '.');
    if (!strncmp(start, "\177ELF", 4) || !strncmp(start, "#!", 2) || !strncmp(start, "MZ", 2))
        lap_fail(error, GPULAP_ERROR_FILE,
                 "will not write over the program %.300s; is an option's file name missing?", path);
    else if (is_among(path, inputs))
        lap_fail(error, GPULAP_ERROR_FILE, "will not write over %.300s: the command reads it",
                 path);
    else if (!ending || strcmp(ending, kinds[kind].ending) != 0 ||
             (*start && !isalnum((unsigned char)*start)))
        lap_fail(error, GPULAP_ERROR_FILE,
                 "will not write over %.300s: it is not %s; remove it, or choose another name",
                 path, kinds[kind].name);
    else
        return true;
    return false;
}
