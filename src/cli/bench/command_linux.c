/* The native gpulap bench, which runs shell commands as a job of the queue. */
#include "cli/bench/bench.h"
#include "cli/commands.h"
#include "cli/pages.h"
#include "cli/queue/common.h"
#include "console/complaints.h"
#include "queue/classes.h"
#include "wording/words.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    GPU = LAP_FIRST_DIALECT_OPTION,
    NO_QUEUE
};

static const char *named_gpu;
static bool unqueued;

static bool take_option(lap_record_options *recording, int option, const char *value,
                        const char **need) {
    (void)recording, (void)need;
    named_gpu = option == GPU ? value : named_gpu;
    unqueued |= option == NO_QUEUE;
    return option == GPU || option == NO_QUEUE;
}

static const lap_bench_dialect dialect = {
    .usage = "Usage: gpulap bench [OPTION]... 'COMMAND' ['COMMAND']...\n"
             "Record shell commands in interleaved, shuffled rounds, and judge each against the "
             "first.\n",
    .help =
        "      --frame-on EVENT     where frames end: present, wait, readback or submit\n"
        "      --api API            webgpu or vulkan (default: whichever sees a device first)\n"
        "      --drop-in LIBRARY    as for gpulap record\n"
        "      --gpu N              the GPU to queue for and watch (default: as for gpulap run)\n"
        "      --no-queue           do not wait for the GPU\n",
    .examples = "  gpulap bench './old' './new'\n"
                "  gpulap bench --frames 300 --sweep n=64,256 './app --size {n}'\n",
    .lack = "bench needs a command: gpulap bench './old' './new'",
    .quoting = LAP_QUOTING_ADVICE,
    .options = {{"gpu", required_argument, NULL, GPU}, {"no-queue", no_argument, NULL, NO_QUEUE}},
    .take = take_option};

/* A folder's name may also be a program's, so that one is left to the shell. */
static int refuse_pages(const lap_contenders *contenders) {
    for (size_t index = 0; index < contenders->count; index++) {
        const char *name = contenders->items[index].unquoted;
        lap_page_kind kind = lap_read_page_name(name).kind;
        if (kind && (kind != LAP_PAGE_IN_FOLDER || strchr(name, '/')))
            return lap_complain(LAP_EXIT_USAGE, "'%s' " LAP_PAGE_ADVICE, name);
    }
    return 0;
}

/* Starts again as a job of the queue, or within the job that this is part of already. */
static int wait_in_queue(const lap_bench_options *options, int argc, char **argv) {
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        return lap_complain(EXIT_FAILURE, "cannot find gpulap's own executable: %s",
                            strerror(errno));
    int64_t budget_ns = options->max_time_ns + lap_class_budget_ns(lap_class_named("bench"));
    lap_words gpu = lap_say("--gpu=%u", options->gpu);
    lap_words budget = lap_say("--budget=%" PRId64 "s", budget_ns / GPULAP_SECOND);
    char *lead[] = {"run", "--class=bench", gpu.text,    budget.text, "--",
                    self,  "bench",         "--no-queue"};
    char **words = calloc(LAP_COUNT(lead) + (size_t)argc, sizeof *words);
    if (!words)
        return lap_complain(EXIT_FAILURE, "out of memory");
    memcpy(words, lead, sizeof lead);
    memcpy(words + LAP_COUNT(lead), argv + 1, (size_t)(argc - 1) * sizeof *argv);
    optind = 0;
    int status = lap_run_command((int)LAP_COUNT(lead) + argc - 1, words);
    free(words);
    return status;
}

int lap_bench_command(int argc, char **argv) {
    static lap_bench_options options;
    int status = lap_parse_bench_options(&options, &dialect, argc, argv);
    if (!options.commands)
        return status;
    options.gpu_named = named_gpu != NULL;
    if (!lap_choose_gpu(named_gpu, &options.gpu))
        return LAP_EXIT_USAGE;
    static lap_bench bench = {.options = &options};
    status = lap_plan_bench(&bench);
    if (status == 0)
        status = refuse_pages(&bench.contenders);
    if (status == 0)
        status = unqueued ? lap_run_bench(&bench) : wait_in_queue(&options, argc, argv);
    lap_bench_free(&bench);
    if (bench.interruption)
        raise(bench.interruption);
    return status;
}
