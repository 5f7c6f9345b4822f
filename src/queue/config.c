#include "queue/config.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char *trim(char *text) {
    while (isspace((unsigned char)*text))
        text++;
    for (size_t length = strlen(text); length && isspace((unsigned char)text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static bool read_choice(const char *value, const char *no, const char *yes, bool *choice) {
    *choice = strcmp(value, yes) == 0;
    return *choice || strcmp(value, no) == 0;
}

static bool read_path(const char *value, char *path, size_t size) {
    return (*value == '/' || strcmp(value, "off") == 0) &&
           (size_t)snprintf(path, size, "%s", value) < size;
}

/* Returns what is wrong with the line, or NULL. */
static const char *take_line(lap_config *config, char *line) {
    char *equals = strchr(line, '=');
    if (!equals)
        return *trim(line) ? "expected KEY=value" : NULL;
    *equals = '\0';
    const char *key = trim(line), *value = trim(equals + 1);
    lap_rules *rules = &config->rules;
    if (strcmp(key, "GPU_SLOTS") == 0) {
        rules->lanes = strlen(value) == 1 ? *value - '0' : 0;
        return rules->lanes >= 1 && rules->lanes <= LAP_MAX_LANES ? NULL
                                                                  : "GPU_SLOTS needs 1, 2, 3 or 4";
    }
    if (strcmp(key, "PREEMPT") == 0)
        return read_choice(value, "off", "on", &rules->preempt) ? NULL : "PREEMPT needs on or off";
    if (strcmp(key, "ORDER") == 0)
        return read_choice(value, "served", "time", &rules->by_time_used)
                   ? NULL
                   : "ORDER needs served or time";
    if (strcmp(key, "CGROUP") == 0)
        return read_path(value, config->cgroup, sizeof config->cgroup)
                   ? NULL
                   : "CGROUP needs a folder's full path, or off";
    if (strcmp(key, "LOCK") == 0)
        return read_path(value, config->lock, sizeof config->lock)
                   ? NULL
                   : "LOCK needs a full path, to which the GPU's number is added, or off";
    return "the settings are GPU_SLOTS, PREEMPT, ORDER, CGROUP and LOCK";
}

/* A line ends at LF, CR or both. Returns what is wrong with it, or NULL. */
static const char *read_line(FILE *file, char *line, size_t size) {
    size_t length = 0;
    int byte;
    for (bool in_comment = false; (byte = getc(file)) != EOF && byte != '\n' && byte != '\r';) {
        in_comment |= byte == '#';
        if (byte == '\0')
            return "the file must be plain text, in UTF-8";
        if (length + 1 == size)
            return "the line is too long";
        if (!in_comment)
            line[length++] = (char)byte;
    }
    line[length] = '\0';
    if (byte == '\r' && (byte = getc(file)) != '\n')
        ungetc(byte, file);
    return NULL;
}

bool lap_read_config(lap_config *config, gpulap_error *error) {
    config->rules = (lap_rules){.lanes = 1};
    *config->cgroup = *config->lock = '\0';
    char path[PATH_MAX], line[PATH_MAX] = "";
    if (!lap_user_path(path, "XDG_CONFIG_HOME", ".config", "gpulap/config"))
        return true;
    FILE *file = fopen(path, "re");
    if (!file) /* A home that this user may not enter holds no settings of theirs. */
        return errno == ENOENT || errno == ENOTDIR ||
               (errno == EACCES && access(path, F_OK) != 0) || lap_fail_on(error, "read", path);
    const char *fault = NULL;
    for (int number = 1; !fault && !feof(file) && !ferror(file); number++) {
        static const char byte_order_mark[] = "\xEF\xBB\xBF";
        fault = read_line(file, line, sizeof line);
        bool marked = !fault && number == 1 && strncmp(line, byte_order_mark, 3) == 0;
        fault = fault ? fault : take_line(config, marked ? line + 3 : line);
        if (fault)
            lap_fail(error, GPULAP_ERROR_ARGUMENT, "%s, line %d: %s", path, number, fault);
    }
    bool understood = !fault && (!ferror(file) || lap_fail_on(error, "read", path));
    fclose(file);
    return understood;
}
