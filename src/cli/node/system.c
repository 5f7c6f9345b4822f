/* cli/system.h, cli/packer.h and the terminal, on Node.js. */
#include "cli/system.h"

#include "cli/node/host.h"
#include "cli/packer.h"
#include "console/complaints.h"
#include "console/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv);

int lap_node_main(int argc, char **argv) {
    return main(argc, argv);
}

/* This C library would flush each line, even into a file. */
void lap_set_up_streams(void) {
    static char output[1 << 16];
    setvbuf(stdout, output, lap_terminal_columns(stdout) ? _IOLBF : _IOFBF, sizeof output);
}

size_t lap_terminal_columns(FILE *file) {
    int columns = lap_host_columns(fileno(file));
    return columns < 0 ? SIZE_MAX : (size_t)columns;
}

void lap_guard_draft(const char *draft) {
    lap_host_guard_draft(draft);
}

void lap_hold_signals(void) {
    lap_host_hold_signals();
}

void lap_stop_guarding_draft(void) {
    lap_host_guard_draft(NULL);
}

bool lap_make_temporary_page(char path[PATH_MAX]) {
    char *made = lap_host_make_temporary(".html");
    if (!made)
        return lap_complain(false, "cannot make a page among the temporary files: %s",
                            strerror(errno));
    snprintf(path, PATH_MAX, "%s", made);
    free(made);
    return true;
}

bool lap_show_page(const char *path) {
    char *failure = lap_host_show_page(path);
    bool shown = failure ? lap_complain(false, "%s. It is at %s", failure, path)
                         : lap_complain(true, "opened %s", path);
    free(failure);
    return shown;
}

/* Node.js holds the rest of its state. */
struct lap_packer {
    FILE *file;
};

lap_packer *lap_begin_packing(FILE *file) {
    static lap_packer only;
    only.file = file;
    return &only;
}

int lap_pack(void *packer, const char *bytes, size_t length) {
    (void)packer;
    lap_host_pack(bytes, length);
    return 0;
}

void lap_end_packing(lap_packer *packer) {
    char *text = lap_host_end_packing();
    fputs(text, packer->file);
    free(text);
}
