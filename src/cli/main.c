#include "base/memory.h"
#include "cli/commands.h"
#include "cli/system.h"
#include "console/complaints.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#define ON_LINUX(command) command
#else
#define ON_LINUX(command) NULL
#endif

static const struct {
    const char *name, *purpose;
    int (*run)(int argc, char **argv); /* NULL where this build lacks it. */
} commands[] = {
#ifdef __EMSCRIPTEN__
    {"record", "run an unmodified page or script, and time its passes", lap_record_command},
#else
    {"record", "run an unmodified WebGPU or Vulkan program, and time its passes",
     ON_LINUX(lap_record_command)},
#endif
    {"report", "summarise a recording as a table, JSON or CSV", lap_report_command},
    {"compare", "say which of two recordings or baselines is faster", lap_compare_command},
#ifdef __EMSCRIPTEN__
    {"bench", "run pages or scripts in turn, and say which is faster", lap_bench_command},
    {"shaders", "write a recording's shaders to files, to edit and try", lap_shaders_command},
#else
    {"bench", "run programs in turn, and say which is faster", ON_LINUX(lap_bench_command)},
    {"shaders", "write a recording's shaders to files, to edit and try",
     ON_LINUX(lap_shaders_command)},
#endif
    {"doctor", "say how far this device's timing can be trusted", ON_LINUX(lap_doctor_command)},
    {"demo", "run a ray tracer and time its passes", ON_LINUX(lap_demo_command)},
    {"run", "wait for a shared GPU, then run a command", ON_LINUX(lap_run_command)},
    {"turn", "from inside a queued command, let other jobs use the GPU",
     ON_LINUX(lap_turn_command)},
    {"status", "show who has the GPU, and who is waiting", ON_LINUX(lap_status_command)},
    {"pause", "start no more queued jobs", ON_LINUX(lap_pause_command)},
    {"resume", "let queued jobs start again", ON_LINUX(lap_resume_command)},
    {"stats", "summarise past jobs", ON_LINUX(lap_stats_command)},
};

static int refuse_absent(const char *name) {
    bool is_in_npm = !strcmp(name, "record") || !strcmp(name, "bench") || !strcmp(name, "shaders");
    return lap_complain(LAP_EXIT_USAGE, "%s is only in the native gpulap for Linux%s%s", name,
                        is_in_npm ? "; for a page or a script, use npx gpulap " : "",
                        is_in_npm ? name : "");
}

static int print_help(FILE *file, int status) {
    fputs("Usage: gpulap COMMAND [OPTION]...\nTime WebGPU work, pass by pass.\n\n", file);
    for (size_t index = 0; index < LAP_COUNT(commands); index++)
        if (commands[index].run)
            fprintf(file, "  %-8s %s\n", commands[index].name, commands[index].purpose);
    fputs("\ngpulap COMMAND --help lists its options; gpulap --version names this release.\n",
          file);
    return status;
}

static int run(int argc, char **argv) {
    if (argc < 2)
        return print_help(stderr, LAP_EXIT_USAGE);
    const char *word = argv[1];
    if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help")) {
        if (argc == 2)
            return print_help(stdout, EXIT_SUCCESS);
        word = argv[1] = argv[2];
        argv[2] = "--help";
    }
    if (!strcmp(word, "--version") || !strcmp(word, "-V") || !strcmp(word, "version")) {
        puts("gpulap " GPULAP_VERSION);
        return EXIT_SUCCESS;
    }
    for (size_t index = 0; index < LAP_COUNT(commands); index++)
        if (!strcmp(word, commands[index].name))
            return commands[index].run ? commands[index].run(argc - 1, argv + 1)
                                       : refuse_absent(word);
    return lap_complain(LAP_EXIT_USAGE, "unknown command '%s'; try gpulap --help", word);
}

int main(int argc, char **argv) {
    lap_set_up_streams();
    int status = run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        return lap_complain(EXIT_FAILURE, "cannot write the output: %s", strerror(errno));
    return status;
}
