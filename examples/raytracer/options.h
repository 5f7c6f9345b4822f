/* The command line. */
#ifndef DEMO_OPTIONS_H
#define DEMO_OPTIONS_H

#include "resources.h"

enum {
    EXIT_USAGE = 2
};

/* What was not given is zero. */
typedef struct options {
    bool help, headless, still;
    uint32_t frames;
    extent size;
    const char *mesh, *png, *recording, *html;
    gpulap_detail detail;
} options;

/* Complains of bad usage. */
bool options_parse(options *chosen, int argc, char **argv);

/* Fills in the size, and the frames of a run without a window. */
void options_add_defaults(options *chosen, bool software_device, bool has_window);

void options_print_help(void);

#endif
