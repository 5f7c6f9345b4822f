/* Times and sizes as people write them in options. These take whatever pgpu does. */
#ifndef LAP_CLI_QUEUE_AMOUNTS_H
#define LAP_CLI_QUEUE_AMOUNTS_H

#include <stdbool.h>
#include <stdint.h>

/* Such as 90s, 1.5h or "1day 30min". It must be more than zero. */
bool lap_read_budget(const char *text, int64_t *ns);

/* Such as 512M or 48GiB; a bare number is in G. It must be whole, and 1M or more. */
bool lap_read_memory_size(const char *text, uint64_t *bytes);

#endif
