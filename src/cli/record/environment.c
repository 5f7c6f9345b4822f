#include "cli/record/environment.h"

#include "channel/settings.h"
#include "cli/record/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LAYER_NAME "VK_LAYER_GPULAP_record"
/* The manifest names it. */
#define LAYER_OFF_VARIABLE "GPULAP_NO_LAYER"
/* So that an inner gpulap can tell it from the user's. */
#define OWN_LAYER_OFF "record"

/* A variable that holds a list. */
typedef struct list {
    const char *name;
    const char *separator;
    const char *usual;                 /* What it stands for when it is empty, or NULL. */
    bool (*is_ours)(const char *item); /* Such an item is an outer gpulap's, and gives way. */
} list;

static bool add_to_list(list variable, const char *item) {
    const char *old = getenv(variable.name);
    if (!old || !*old)
        old = variable.usual ? variable.usual : "";
    char *rest = strdup(old), *copy = rest, *items = NULL;
    size_t size;
    FILE *text = copy ? open_memstream(&items, &size) : NULL;
    for (const char *kept; text && (kept = strsep(&rest, variable.separator));)
        if (*kept && !(variable.is_ours && variable.is_ours(kept)))
            fprintf(text, "%s%s", kept, variable.separator);
    if (text)
        fputs(item, text);
    bool set = text && fclose(text) == 0 && setenv(variable.name, items, 1) == 0;
    free(items);
    free(copy);
    return set;
}

static bool is_capture_library(const char *item) {
    const char *name = strrchr(item, '/');
    return name && strcmp(name + 1, LAP_PRELOAD_FILE) == 0 && !strchr(item, ' ');
}

static bool holds_manifest(const char *item) {
    return access(lap_path_in(item, LAP_MANIFEST_FILE).text, F_OK) == 0;
}

static bool holds_layer(const char *item) {
    return holds_manifest(lap_path_in(item, LAP_MANIFEST_FOLDER).text);
}

/* As an implicit layer. The variables that enable an explicit one are often overwritten by a
 * launcher, and make the loader send the program a warning. */
static bool switch_layer_on(const char *libraries) {
    const list searched = {"XDG_CONFIG_DIRS", ":", "/etc/xdg", holds_layer};
    const list searched_instead = {"VK_IMPLICIT_LAYER_PATH", ":", NULL, holds_manifest};
    const list spared = {"VK_LOADER_LAYERS_ENABLE", ",", NULL, NULL};
    const char *off = getenv(LAYER_OFF_VARIABLE);
    if (off && strcmp(off, OWN_LAYER_OFF) == 0)
        unsetenv(LAYER_OFF_VARIABLE);
    return add_to_list(searched, libraries) &&
           (!getenv(searched_instead.name) ||
            add_to_list(searched_instead, lap_path_in(libraries, LAP_MANIFEST_FOLDER).text)) &&
           (!getenv("VK_LOADER_LAYERS_DISABLE") || add_to_list(spared, LAYER_NAME));
}

/* These make llama.cpp and Rust's wgpu name their work, and leave the work as it is. wgpu takes any
 * value but 0. It must not be 1, on which wgpu-py loads a debug library that its wheels lack. */
static bool switch_labels_on(void) {
    return setenv(LAP_GGML_VARIABLE, LAP_GGML_NAMES_ALONE, 0) == 0 &&
           setenv("WGPU_DEBUG", "true", 0) == 0 && setenv("WGPU_DISCARD_HAL_LABELS", "0", 0) == 0;
}

bool lap_set_environment(const char *folder, const char *libraries, lap_watched_api api) {
    const list preloaded = {"LD_PRELOAD", ":", NULL, is_capture_library};
    const list sanitizer = {"ASAN_OPTIONS", ":", NULL, NULL};
    return setenv(LAP_FOLDER_VARIABLE, folder, 1) == 0 &&
           add_to_list(preloaded, lap_path_in(libraries, LAP_PRELOAD_FILE).text) &&
           /* A program built with AddressSanitizer would otherwise refuse to start. */
           add_to_list(sanitizer, "verify_asan_link_order=0") &&
           (api == LAP_WEBGPU_ALONE ? setenv(LAYER_OFF_VARIABLE, OWN_LAYER_OFF, 0) == 0
                                    : switch_layer_on(libraries) && switch_labels_on());
}
