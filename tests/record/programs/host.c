/* Links no WebGPU. Usage: host keep|close LIBRARY [SCRIPT]... [/OTHER_LIBRARY SCRIPT...]...
 * Opens the library anew for each script, which it must be able to run. With no script, the library
 * is WebGPU itself, and is called through dlsym. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void call(char **argv, const char *name, const char *argument) {
    void *library = dlopen(argv[2], RTLD_LAZY | RTLD_LOCAL);
    void *symbol = library ? dlsym(library, name) : NULL;
    if (!symbol) {
        fprintf(stderr, "%s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    void (*function)(const char *);
    memcpy(&function, &symbol, sizeof function);
    function(argument);
    if (strcmp(argv[1], "close") == 0)
        printf("closed %d\n", dlclose(library));
}

int main(int argc, char **argv) {
    if (argc == 3)
        call(argv, "wgpuCreateInstance", NULL);
    for (int index = 3; index < argc; index++) {
        if (*argv[index] == '/')
            argv[2] = argv[index];
        else
            call(argv, "run_script", argv[index]);
    }
    return EXIT_SUCCESS;
}
