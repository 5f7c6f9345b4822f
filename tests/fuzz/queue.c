/* The queue's parsers. The first byte picks one, and the rest is its input. */
#include "cli/commands.h"
#include "cli/queue/pgpu_stats.h"
#include "cli/queue/request.h"
#include "fuzz.h"
#include "queue/cgroup.h"
#include "queue/config.h"
#include "queue/sensors.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const uint8_t *input;
static size_t input_size;

static void point_at_scratch(const char *variable) {
    char here[PATH_MAX];
    if (!getcwd(here, sizeof here) || setenv(variable, here, 1) != 0)
        abort();
}

static void read_config(void) {
    static lap_config config;
    point_at_scratch("XDG_CONFIG_HOME");
    fuzz_write("gpulap/config", input, input_size);
    if (lap_read_config(&config, &(gpulap_error){0}) &&
        (config.rules.lanes < 1 || config.rules.lanes > LAP_MAX_LANES))
        abort();
}

static void read_history(void) {
    point_at_scratch("XDG_STATE_HOME");
    fuzz_write("gpulap/history.tsv", input, input_size);
    uint64_t damaged = 0;
    if (!lap_print_pgpu_stats(0, 0, &damaged, &(gpulap_error){0}) ||
        fuzz_run(lap_stats_command, (char *[]){"stats", NULL}) ||
        fuzz_run(lap_stats_command, (char *[]){"stats", "--json", NULL}))
        abort();
}

static int parse_request(int argc, char **argv) {
    static lap_request request;
    int status = lap_parse_request(&request, argc, argv);
    if (status == 0 && request.command && request.budget_ns <= 0)
        abort();
    return status;
}

/* One word on each line. */
static void read_options(char *text) {
    char *words[64] = {"run"};
    for (size_t count = 1; count < 63 && text; count++)
        words[count] = strsep(&text, "\n");
    fuzz_run(parse_request, words);
}

static const char client[] = "proc/7/fdinfo/3";

static int64_t show_second_half(void) {
    fuzz_write(client, input + input_size / 2, input_size - input_size / 2);
    return 100 * GPULAP_MILLISECOND;
}

static void read_sensors(void) {
    static const char uevent[] = "DRIVER=xe\nPCI_SLOT_NAME=0\n";
    static lap_gpus gpus;
    static lap_gpu_reading reading;
    fuzz_write("sys/class/drm/renderD128/device/uevent", (const uint8_t *)uevent, strlen(uevent));
    fuzz_write("sys/class/drm/renderD129/device/uevent", input, input_size);
    fuzz_write("sys/class/drm/renderD129/device/gpu_busy_percent", input, input_size);
    fuzz_write(client, input, input_size / 2);
    fuzz_write("proc/7/fd/0", input, 0);
    if (symlink("/dev/dri/renderD128", "proc/7/fd/3") != 0 && errno != EEXIST)
        abort();
    lap_system mock = {".", show_second_half};
    gpus.count = 0;
    lap_drm_list(&mock, &gpus);
    for (size_t index = 0; index < gpus.count; index++) {
        reading = (lap_gpu_reading){0};
        lap_drm_read(&mock, &gpus.items[index], &reading);
        if (reading.busy_percent > 100)
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    input = data + 1;
    input_size = size - 1;
    char *text = strndup((const char *)input, input_size), parent[PATH_MAX];
    if (*data == 'c')
        read_config();
    else if (*data == 'h')
        read_history();
    else if (*data == 'o')
        read_options(text);
    else if (*data == 's')
        read_sensors();
    else if (*data == 'g')
        lap_find_cgroup_parent(parent, "", text, &(gpulap_error){0});
    free(text);
    return 0;
}
