#include "options.h"

#include "message.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct defaults {
    extent size;
    uint32_t frames;
} defaults;

static const defaults ON_GPU = {{1280, 720}, 240}, IN_SOFTWARE = {{640, 360}, 32};

void options_print_help(void) {
    printf("Usage: gpulap demo [OPTION]...\n"
           "Ray-trace a scene, time each pass, and print the table.\n"
           "\n"
           "      --mesh FILE       draw this model (OBJ, PLY, STL, glTF and others)\n"
           "      --headless        open no window\n"
           "      --still           headless, in slices of a few milliseconds, and with no table\n"
           "      --frames N        stop after N frames\n"
           "                        (headless default: %u, or %u on a software device)\n"
           "      --size WxH        in pixels (default: %ux%u, or %ux%u on a software device)\n"
           "      --detail DETAIL   spans (default), laps, frame or fence\n"
           "      --png FILE        save the last picture, without the overlay\n"
           "      --html FILE       save the panels, as gpulap report --html does\n"
           "  -o, --output FILE     keep the recording\n"
           "  -h, --help            show this help\n"
           "\n"
           "Esc, closing the window or Ctrl-C ends the run and prints the table.\n"
           "\nExamples:\n"
           "  gpulap demo --mesh teapot.obj\n"
           "  gpulap demo --headless --png picture.png --html panels.html\n",
           ON_GPU.frames, IN_SOFTWARE.frames, ON_GPU.size.width, ON_GPU.size.height,
           IN_SOFTWARE.size.width, IN_SOFTWARE.size.height);
}

void options_add_defaults(options *chosen, bool software_device, bool has_window) {
    const defaults *usual = software_device ? &IN_SOFTWARE : &ON_GPU;
    if (chosen->size.width == 0)
        chosen->size = usual->size;
    if (chosen->frames == 0 && !has_window)
        chosen->frames = usual->frames;
}

/* Reads a positive number and the character that must follow it, and steps past both. */
static bool read_count(const char **text, char terminator, uint32_t *count) {
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    unsigned long long value = strtoull(*text, &end, 10);
    *text = end + 1;
    *count = (uint32_t)value;
    return *end == terminator && value >= 1 && value <= UINT32_MAX;
}

static bool take_path(const char **path, const char *option, const char *value) {
    *path = value;
    return *value || FAIL("%s needs a file name", option);
}

/* Past any character, so that a short option is never taken for one of these. */
enum {
    HEADLESS = 256,
    STILL,
    HELP,
    FRAMES,
    SIZE,
    PNG,
    HTML,
    MESH,
    DETAIL
};

static bool take_option(options *chosen, int option, const char *value, const char *word) {
    const char *rest = value;
    switch (option) {
    case 'h':
    case HELP:
        chosen->help = true;
        return true;
    case HEADLESS:
        chosen->headless = true;
        return true;
    case STILL:
        chosen->still = chosen->headless = true;
        return true;
    case FRAMES:
        return read_count(&rest, '\0', &chosen->frames) ||
               FAIL("--frames needs a whole number from 1 to %u, not '%s'", UINT32_MAX, value);
    case SIZE:
        return (read_count(&rest, 'x', &chosen->size.width) &&
                read_count(&rest, '\0', &chosen->size.height)) ||
               FAIL("--size needs a width and height such as 1280x720, not '%s'", value);
    case DETAIL:
        return (gpulap_detail_from_name(value, &chosen->detail) &&
                chosen->detail != GPULAP_DETAIL_DISPATCHES) ||
               FAIL("--detail needs spans, laps, frame or fence, not '%s'", value);
    case MESH:
        return take_path(&chosen->mesh, "--mesh", value);
    case PNG:
        return take_path(&chosen->png, "--png", value);
    case HTML:
        return take_path(&chosen->html, "--html", value);
    case 'o':
        return take_path(&chosen->recording, "--output", value);
    case ':':
        return FAIL("%s needs a value", word);
    default:
        if (optopt != 0 && optopt < HEADLESS)
            return FAIL("unknown option '-%c'; try --help", optopt);
        return FAIL("unknown option '%s'; try --help", word);
    }
}

bool options_parse(options *chosen, int argc, char **argv) {
    static const struct option known[] = {{"headless", no_argument, NULL, HEADLESS},
                                          {"still", no_argument, NULL, STILL},
                                          {"frames", required_argument, NULL, FRAMES},
                                          {"size", required_argument, NULL, SIZE},
                                          {"png", required_argument, NULL, PNG},
                                          {"output", required_argument, NULL, 'o'},
                                          {"mesh", required_argument, NULL, MESH},
                                          {"detail", required_argument, NULL, DETAIL},
                                          {"html", required_argument, NULL, HTML},
                                          {"help", no_argument, NULL, HELP},
                                          {0}};
    *chosen = (options){0};
    /* The leading colon silences getopt, which would print arguments unfiltered. */
    for (int option; (option = getopt_long(argc, argv, ":ho:", known, NULL)) != -1;)
        if (!take_option(chosen, option, optarg, argv[optind - 1]))
            return false;
    return optind == argc ||
           FAIL("unexpected argument '%s'; a model goes after --mesh", argv[optind]);
}
