/* A fuzz target: libFuzzer drives it in `make fuzz`, and replay.c in the tests. Each runs in a
 * scratch folder, which is the current one. */
#ifndef FUZZ_H
#define FUZZ_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Makes the file's folders too. */
void fuzz_write(const char *path, const uint8_t *data, size_t size);

/* Runs a command as the program would, on these words, which end with NULL. */
int fuzz_run(int (*command)(int, char **), char **words);

#endif
