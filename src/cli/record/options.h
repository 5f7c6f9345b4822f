#ifndef LAP_RECORD_OPTIONS_H
#define LAP_RECORD_OPTIONS_H

#include "capture/settings.h"

typedef struct lap_record_options {
    lap_settings settings;
    const char *output;
    const char *drop_in; /* The real library, or NULL. */
    bool live;
    char **command; /* Ends in NULL. NULL itself if there is nothing to run. */
} lap_record_options;

/* Without a command, it has printed help or a complaint, and returns the exit status. */
int lap_parse_record_options(lap_record_options *options, int argc, char **argv);

#endif
