/* Any bytes, as a folder's manifest and as a program's report on an edit. */
#include "cli/shaders/check.h"
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

static void read_as_manifest(const char *text) {
    lap_manifest manifest = {0};
    bool parsed = lap_parse_manifest(&manifest, text, &(gpulap_error){0});
    /* No file lies outside the folder, or stands for two shaders. */
    for (size_t index = 0; parsed && index < manifest.shaders.count; index++) {
        const lap_listed_shader *shader = &manifest.shaders.items[index];
        if (strchr(shader->file, '/') || lap_listed_file(&manifest, shader->file) != shader)
            abort();
    }
    lap_manifest_free(&manifest);
}

static void read_as_report(const char *text) {
    lap_edited_file file = {.path = "edit/blur.wgsl"};
    lap_shader_folder folder = {.path = "edit", .edited = {&file, 1, 1}};
    lap_edit_set set = {.folder = &folder, .edits = {&(lap_edit){.original = 1}, 1}};
    static lap_edit_check check;
    lap_begin_edit_check(&check, &set);
    lap_hear_edit_report(&check, text);
    lap_end_edit_check(&check);
    /* Only the news of its swap lets an edit pass. */
    if (lap_edit_failed(&check) == (strncmp(text, "s0000000000000001", 17) == 0))
        abort();
    lap_print_edit_message(&check, "");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    if (text) {
        read_as_manifest(text);
        read_as_report(text);
    }
    free(text);
    return 0;
}
