/* Inspectors go by ids, so graphs that are alive together must not share the default. Any thread.
 */
#ifndef LAP_GRAPH_DEFAULT_IDS_H
#define LAP_GRAPH_DEFAULT_IDS_H

#include <stdint.h>

/* A number from 1 that no living graph has. It is the lowest, so that a graph which is made anew
 * each frame keeps its row. */
uint64_t lap_take_default_id(void);
/* 0 is ignored. */
void lap_return_default_id(uint64_t number);

#endif
