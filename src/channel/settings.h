/* What gpulap record shares with the capture library and the layer: a folder, named in the
 * environment, that holds the settings, the channels, and notes on what each program did. */
#ifndef LAP_SETTINGS_H
#define LAP_SETTINGS_H

#include "frames/adoption.h"
#include "frames/sampler.h"
#include "timeline/renames.h"

#define LAP_FOLDER_VARIABLE "GPULAP_RECORD"
/* The command sets it so, unless the user has. By that value the layer knows who asked. */
#define LAP_GGML_VARIABLE "GGML_VK_DEBUG_MARKERS"
#define LAP_GGML_NAMES_ALONE "1-for-names"
#define LAP_SETTINGS_FILE "settings"
#define LAP_NOTES_FILE "notes"
#define LAP_OUTPUTS_FILE "outputs"
/* Removed to tell of a lost device, since that takes neither disk space nor a descriptor. Another
 * build's capture library cannot know that the layer took its device, and so has no say. */
#define LAP_WHOLE_FILE "whole-" LAP_BUILD

typedef enum lap_watched_api {
    LAP_EITHER_API, /* WebGPU where the hooks reach it, and else Vulkan. */
    LAP_WEBGPU_ALONE,
    LAP_VULKAN_ALONE
} lap_watched_api;

typedef struct lap_settings {
    char build[32];
    gpulap_detail detail;
    bool keep_detail, split_passes, omits_source;
    uint32_t every;
    double overhead;
    lap_window window;
    bool ends_programs;       /* The command ends each one once its window is recorded. */
    bool has_edits;           /* They are in LAP_EDITS_FILE. */
    bool original_had_errors; /* So an error after a swap does not show that an edit failed. */
    lap_boundary frame_on;    /* LAP_BY_CALL leaves it to be found out. */
    lap_watched_api api;
    bool checks_outputs; /* A checking run. The program appends them to LAP_OUTPUTS_FILE. */
    /* A program applies them early, so that its table of names does not fill. */
    lap_renames renames;
} lap_settings;

/* A note is one of these letters, some text, and a NUL. Every build keeps to this. */
typedef enum lap_note_kind {
    LAP_NOTE_PROGRAM = 'p', /* The path of one that started, or of a library with WebGPU in it. */
    LAP_NOTE_LINKED = 'l',  /* It started with a WebGPU library. */
    LAP_NOTE_OPENED = 'o',  /* The path of one that it opened later, and never called by name. */
    LAP_NOTE_CALLED = 'c',
    LAP_NOTE_DEVICE = 'd',
    LAP_NOTE_VULKAN_INSTANCE = 'i',
    LAP_NOTE_VULKAN_DEVICE = 'v', /* The layer is timing one. The text is "PROGRAM: ". */
    LAP_NOTE_PASSES = 's',        /* Some were submitted. */
    LAP_NOTE_EDIT = 'e',          /* A lap_edit_report. */
    LAP_NOTE_MESSAGE = 'm',       /* For the user. */
    LAP_NOTE_UNHOOKED = 'u'       /* A message that says why the hooks let its WebGPU be. */
} lap_note_kind;

#endif
