/* gpulap doctor: tries the device, and says how far its timing can be trusted. */
#include "console/complaints.h"
#include "console/values.h"
#include "doctor/copying.h"
#include "doctor/opinion.h"
#include "doctor/rig.h"
#include "queue/folder.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: gpulap doctor [OPTION]...\n"
    "Test the fastest WebGPU device for a few seconds, and say how far its timing can be trusted.\n"
    "\n"
    "      --json           print JSON, for scripts\n"
    "      --no-timestamps  open the device without timestamp queries\n"
    "      --gpu N          read the sensors of GPU N, as numbered by gpulap status\n"
    "  -h, --help           show this help\n"
    "\n"
    "Examples:\n"
    "  gpulap doctor\n"
    "  gpulap doctor --json | jq -r .recommended_detail\n";

typedef struct doctor_request {
    bool help, json, unstamped, serves_probes, gpu_named;
    uint64_t gpu;
} doctor_request;

/* For gpulap bench: answers each byte on the socket that is its standard input. */
static int serve_probes(lap_rig *rig) {
    static lap_probe probe;
    for (char asked; read(STDIN_FILENO, &asked, 1) == 1;) {
        lap_take_probe(rig, &probe);
        if (write(STDIN_FILENO, &probe, sizeof probe) != sizeof probe)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

static int examine(lap_rig *rig, doctor_request asked) {
    lap_examination found;
    lap_opinion opinion;
    if (!lap_examine(rig, (unsigned)asked.gpu, asked.gpu_named, &found))
        return lap_complain(EXIT_FAILURE, "%s was lost, or stopped answering", rig->gpu.name);
    lap_form_opinion(&opinion, &found);
    (asked.json ? lap_print_opinion_json : lap_print_opinion)(stdout, &found, &opinion);
    if (fflush(stdout) != 0 || ferror(stdout))
        return lap_complain(EXIT_FAILURE, "cannot write the output: %s", strerror(errno));
    if (opinion.keeps_bandwidth && !lap_keep_bandwidth(found.info.device, found.copying))
        lap_complain(0, "cannot keep the bandwidth in the cache, so reports will lack it: %s",
                     strerror(errno));
    return EXIT_SUCCESS;
}

static int parse(doctor_request *asked, int argc, char **argv) {
    enum {
        JSON = 256,
        NO_TIMESTAMPS,
        GPU,
        SERVE_PROBES,
        HELP
    };
    static const struct option known[] = {
        {"json", no_argument, NULL, JSON},     {"no-timestamps", no_argument, NULL, NO_TIMESTAMPS},
        {"gpu", required_argument, NULL, GPU}, {"serve-probes", no_argument, NULL, SERVE_PROBES},
        {"help", no_argument, NULL, HELP},     {0}};
    for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (option == '?' || option == ':')
            return lap_refuse_option(option, argv);
        if (option == GPU && !lap_read_count(optarg, 0, LAP_MAX_GPUS - 1, &asked->gpu))
            return lap_complain(LAP_EXIT_USAGE, "--gpu needs a number from 0 to %d, not '%s'",
                                LAP_MAX_GPUS - 1, optarg);
        asked->help |= option == 'h' || option == HELP;
        asked->json |= option == JSON;
        asked->unstamped |= option == NO_TIMESTAMPS || option == SERVE_PROBES;
        asked->serves_probes |= option == SERVE_PROBES;
        asked->gpu_named |= option == GPU;
    }
    return optind < argc ? lap_complain(LAP_EXIT_USAGE, "doctor does not take '%s'", argv[optind])
                         : 0;
}

int main(int argc, char **argv) {
    doctor_request asked = {0};
    int status = parse(&asked, argc, argv);
    if (status == 0 && asked.help)
        fputs(help, stdout);
    if (status || asked.help)
        return status;
    static lap_rig rig;
    status = !lap_open_rig(&rig, !asked.unstamped) ? EXIT_FAILURE
             : asked.serves_probes                 ? serve_probes(&rig)
                                                   : examine(&rig, asked);
    lap_close_rig(&rig);
    return status;
}
