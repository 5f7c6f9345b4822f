/* What gpulap record and the capture library share: a folder, named in the environment, that holds
 * the settings, the channels, and notes on what each program did. */
#ifndef LAP_SETTINGS_H
#define LAP_SETTINGS_H

#include "frames/adoption.h"
#include "frames/sampler.h"

#define LAP_FOLDER_VARIABLE "GPULAP_RECORD"
#define LAP_SETTINGS_FILE "settings"
#define LAP_NOTES_FILE "notes"
/* Removed to tell of a lost device, since that takes neither disk space nor a descriptor. */
#define LAP_WHOLE_FILE "whole"

typedef struct lap_settings {
    char build[32];
    gpulap_detail detail;
    bool keep_detail, split_passes;
    uint32_t every;
    double overhead;
    lap_window window;
    bool ends_programs;    /* The command ends each one once its window is recorded. */
    lap_boundary frame_on; /* LAP_BY_CALL leaves it to be found out. */
} lap_settings;

/* A note is one of these letters, some text, and a NUL. Every build keeps to this. */
typedef enum lap_note_kind {
    LAP_NOTE_PROGRAM =
        'p',               /* The path of one that started, or of a library that may hold WebGPU. */
    LAP_NOTE_LINKED = 'l', /* It started with a WebGPU library. */
    LAP_NOTE_OPENED = 'o', /* The path of one that it opened later, and never called by name. */
    LAP_NOTE_CALLED = 'c',
    LAP_NOTE_DEVICE = 'd',
    LAP_NOTE_PASSES = 's', /* Some were submitted. */
    LAP_NOTE_MESSAGE = 'm' /* For the user. */
} lap_note_kind;

#endif
