#include "queue/history.h"

#include "queue/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FULL_BYTES = 16 << 20,
    TEXTS = 3,
    /* A line has the first figures, the texts, the samples, and then the other figures. */
    FIRST_FIGURES = LAP_PID,
    LEAST_COLUMNS = FIRST_FIGURES + TEXTS + LAP_RETURN_WAIT,
    COLUMNS = LAP_JOB_FIGURE_COUNT + TEXTS + LAP_MEASURE_COUNT
};

static const char CURRENT[] = "gpulap/history.tsv", OLDER[] = "gpulap/history.old.tsv";

static bool find(char path[PATH_MAX], const char *name) {
    return lap_user_path(path, "XDG_STATE_HOME", ".local/state", name);
}

static int open_to_append(char *path) {
    const int flags = O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC;
    int file = open(path, flags, 0600);
    if (file >= 0 || errno != ENOENT)
        return file;
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    return open(path, flags, 0600);
}

/* Of several that find it full, only the first may move it, or the older file would be lost. */
static void retire(int file, const char *path) {
    char older[PATH_MAX];
    struct stat named;
    if (flock(file, LOCK_EX | LOCK_NB) == 0 && stat(path, &named) == 0 &&
        named.st_size >= FULL_BYTES && find(older, OLDER))
        rename(path, older);
}

void lap_add_history(const lap_past_job *job, const lap_samples samples[LAP_MEASURE_COUNT]) {
    char path[PATH_MAX], *line = NULL;
    size_t length = 0;
    FILE *text = open_memstream(&line, &length);
    if (!text)
        return;
    for (size_t figure = 0; figure < FIRST_FIGURES; figure++)
        fprintf(text, "%" PRId64 "\t", job->figures[figure]);
    fprintf(text, "%s\t%s\t%s", job->kind, job->session, job->label);
    for (size_t measure = 0; measure < LAP_MEASURE_COUNT; measure++) {
        fputc('\t', text);
        lap_write_samples(&samples[measure], text);
    }
    for (size_t figure = FIRST_FIGURES; figure < LAP_JOB_FIGURE_COUNT; figure++)
        fprintf(text, "\t%" PRId64, job->figures[figure]);
    fputc('\n', text);
    int file = fclose(text) == 0 && find(path, CURRENT) ? open_to_append(path) : -1;
    if (file >= 0) {
        /* In one piece, so that jobs that end together do not mix their lines. */
        if (write(file, line, length) > 0 && lseek(file, 0, SEEK_CUR) >= FULL_BYTES)
            retire(file, path);
        close(file);
    }
    free(line);
}

static bool visit_line(char *line, lap_history_visitor visit, void *user) {
    char *columns[COLUMNS], *end = strchr(line, '\n');
    if (!end)
        return false;
    *end = '\0';
    size_t count = 0;
    for (size_t column = 0; column < COLUMNS; column++) {
        count += line != NULL;
        columns[column] = line ? strsep(&line, "\t") : "";
    }
    if (count < LEAST_COLUMNS)
        return false;
    char **texts = columns + FIRST_FIGURES;
    lap_past_job job = {.kind = texts[0], .session = texts[1], .label = texts[2]};
    for (size_t figure = 0; figure < LAP_JOB_FIGURE_COUNT; figure++) {
        size_t column = figure < FIRST_FIGURES ? figure : figure + TEXTS + LAP_MEASURE_COUNT;
        int64_t most = figure == LAP_CEILING_BYTES ? INT64_MAX : INT64_MAX / GPULAP_MILLISECOND;
        int64_t value = strtoll(columns[column], &end, 10);
        if (column < count && (*end || end == columns[column] || value < 0 || value > most))
            return false;
        job.figures[figure] = column < count ? value : -1;
    }
    visit(user, &job, texts + TEXTS);
    return true;
}

bool lap_read_history(lap_history_visitor visit, void *user, uint64_t *damaged,
                      gpulap_error *error) {
    const char *names[] = {OLDER, CURRENT};
    bool readable = true;
    for (size_t index = 0; readable && index < 2; index++) {
        char path[PATH_MAX] = "the history", *line = NULL;
        FILE *file = find(path, names[index]) ? fopen(path, "re") : NULL;
        if (!file) {
            readable = errno == ENOENT || lap_fail_on(error, "read", path);
            continue;
        }
        for (size_t size = 0; getline(&line, &size, file) > 0;)
            *damaged += !visit_line(line, visit, user);
        readable = !ferror(file) || lap_fail_on(error, "read", path);
        free(line);
        fclose(file);
    }
    return readable;
}
