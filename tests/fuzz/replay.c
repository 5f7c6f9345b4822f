/* Gives a fuzz target each file that is named. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    static uint8_t data[1 << 20];
    for (int index = 1; index < argc; index++) {
        FILE *file = fopen(argv[index], "rb");
        if (!file)
            return EXIT_FAILURE;
        size_t size = fread(data, 1, sizeof data, file);
        fclose(file);
        fprintf(stderr, "== %s\n", argv[index]);
        LLVMFuzzerTestOneInput(data, size);
    }
    return argc > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
