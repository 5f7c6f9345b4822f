/* A page's data goes in as gzip, in base64. That makes it a tenth of the size, and no label can end
 * its element. */
#ifndef LAP_CLI_PACKER_H
#define LAP_CLI_PACKER_H

#include <stdio.h>

typedef struct lap_packer lap_packer;

/* NULL when out of memory. Write errors are left on the file. */
lap_packer *lap_begin_packing(FILE *file);

/* For a lap_output, whose user is the packer. */
int lap_pack(void *packer, const char *bytes, size_t length);

/* Writes the rest, and frees it. */
void lap_end_packing(lap_packer *packer);

#endif
