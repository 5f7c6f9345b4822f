/* What is kept of each of a page's pipelines. */
#ifndef LAP_WEB_PIPELINES_H
#define LAP_WEB_PIPELINES_H

#include "timeline/catalog.h"
#include "watch/guess.h"

typedef struct lap_web_pipeline {
    lap_guess name;
    lap_ordinal ordinal;
    const lap_entry *entry; /* NULL if it was made before the page was watched, or found no room. */
} lap_web_pipeline;

#endif
