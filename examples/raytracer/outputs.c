#include "outputs.h"

#include "base/destination.h"
#include "message.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool prepare(lap_destination *to, const char *path, lap_file_kind kind) {
    gpulap_error error;
    /* The table is made by reading the recording back. */
    lap_destination_options wanted = {.kind = kind, .needs_file = kind == LAP_RECORDING_FILE};
    return !path || lap_prepare_destination(to, path, wanted, &error) || FAIL("%s", error.message);
}

/* Links and dots give one file many names, even before it exists. */
static bool is_same_file(const char *first, const char *second) {
    char a[LAP_PATH_BYTES], b[LAP_PATH_BYTES];
    return first && second &&
           (lap_is_one_file(lap_facts_of_path(first), lap_facts_of_path(second)) ||
            (lap_resolve_path(first, a) && lap_resolve_path(second, b) && strcmp(a, b) == 0));
}

bool outputs_check(const options *chosen) {
    const struct {
        const char *option, *path;
    } files[] = {{"--mesh", chosen->mesh},
                 {"--output", chosen->recording},
                 {"--png", chosen->png},
                 {"--html", chosen->html}};
    for (size_t later = 1; later < sizeof files / sizeof *files; later++) {
        for (size_t index = 0; index < later; index++) {
            if (is_same_file(files[later].path, files[index].path))
                return FAIL("%s and %s are the same file, %s", files[later].option,
                            files[index].option, files[later].path);
        }
    }
    lap_destination unused;
    return prepare(&unused, chosen->png, LAP_PICTURE_FILE) &&
           prepare(&unused, chosen->html, LAP_PAGE_FILE) &&
           prepare(&unused, chosen->recording, LAP_RECORDING_FILE);
}

bool outputs_write_picture(const char *path, bool (*encode)(FILE *, const void *),
                           const void *picture) {
    lap_destination to;
    if (!prepare(&to, path, LAP_PICTURE_FILE))
        return false;
    void (*on_size_limit)(int) = signal(SIGXFSZ, SIG_IGN);
    int failure = lap_begin_destination(&to);
    if (!failure && !encode(to.file, picture))
        failure = ENOMEM;
    failure = lap_finish_destination(&to, failure);
    signal(SIGXFSZ, on_size_limit);
    if (failure)
        return FAIL("cannot write %s: %s", path, lap_destination_failure(failure));
    return !to.displaced ||
           FAIL("another program wrote %s meanwhile, so this is in %s", path, to.written);
}

bool outputs_make_temporary(char path[PATH_MAX]) {
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder)
        folder = "/tmp";
    snprintf(path, PATH_MAX, "%s/gpulap-demo-XXXXXX", folder);
    int file = mkstemp(path);
    if (file < 0)
        return FAIL("cannot make a temporary recording in %s: %s", folder, strerror(errno));
    close(file);
    return true;
}
