#include "cli/shaders/tools.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    INPUT,
    MESSAGES,
    OUTPUT,
    FILES,
    OUTPUT_DESCRIPTOR = 3
};

/* Returns 0 or an errno. The output's descriptor is set last, since another file may have it. */
static int run(const char *const *arguments, FILE *files[FILES], int *status) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(files[INPUT]), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(files[MESSAGES]), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(files[MESSAGES]), STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(files[OUTPUT]), OUTPUT_DESCRIPTOR);
    pid_t tool;
    int failure =
        posix_spawnp(&tool, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!failure && waitpid(tool, status, 0) < 0)
        failure = errno == EINTR ? 0 : errno;
    return failure;
}

static lap_content read_back(FILE *file) {
    size_t size = (size_t)lap_facts_of_file(file).size;
    char *bytes = calloc(size + 1, 1);
    rewind(file);
    return (lap_content){bytes, bytes ? fread(bytes, 1, size, file) : 0};
}

static lap_tool_outcome run_with(const char *const *arguments, lap_content input,
                                 FILE *files[FILES], lap_content *output, lap_words *message) {
    const char *name = arguments[0];
    bool ready = files[INPUT] && files[MESSAGES] && files[OUTPUT] &&
                 fwrite(input.bytes, 1, input.size, files[INPUT]) == input.size &&
                 fflush(files[INPUT]) == 0 && lap_seek_file(files[INPUT], 0);
    int status = 0, failure = ready ? run(arguments, files, &status) : errno;
    if (!ready || failure) {
        *message = ready && failure == ENOENT
                       ? lap_say("%s is not installed; it comes with the Vulkan SDK, or in the "
                                 "package %s",
                                 name, *name == 'g' ? "glslang-tools" : "spirv-tools")
                       : lap_say("%s cannot be run: %s", name, strerror(failure));
        return LAP_TOOL_NOT_RUN;
    }
    if (status == 0) {
        *output = read_back(files[OUTPUT]);
        *message = lap_say("out of memory");
        return output->bytes ? LAP_TOOL_SUCCEEDED : LAP_TOOL_NOT_RUN;
    }
    lap_content printed = read_back(files[MESSAGES]);
    *message = printed.size > 0 ? lap_say("%s", printed.bytes) : lap_say("%s failed", name);
    free(printed.bytes);
    return LAP_TOOL_REFUSED;
}

lap_tool_outcome lap_run_tool(const char *const *arguments, lap_content input, lap_content *output,
                              lap_words *message) {
    FILE *files[FILES];
    for (size_t index = 0; index < FILES; index++)
        files[index] = lap_open_temporary_file();
    *output = (lap_content){0};
    lap_tool_outcome outcome = run_with(arguments, input, files, output, message);
    for (size_t index = 0; index < FILES; index++)
        if (files[index])
            fclose(files[index]);
    return outcome;
}
