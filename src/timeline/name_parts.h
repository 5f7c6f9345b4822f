/* What gpulap itself puts in a row's name, besides a shader's tag (shader_tag.h). */
#ifndef LAP_TIMELINE_NAME_PARTS_H
#define LAP_TIMELINE_NAME_PARTS_H

#include "timeline/shader_tag.h"

#include <gpulap/frame.h>

/* A pass without a label that runs more than one pipeline. The name of its first one follows. */
#define LAP_SEVERAL "several pipelines"
#define LAP_SEVERAL_FROM LAP_SEVERAL ", starting with "

/* A pass of several pipelines has "NAME and more" in older files. Other names stay as they are. */
bool lap_is_older_name(const char *name);
lap_name_text lap_current_name(const char *name);

/* A size or a grid in a name. Both are NULL if there is none. */
typedef struct lap_name_part {
    const char *begin, *end;
} lap_name_part;

/* The "960x540" of a pass that goes by its attachment's size, as "bloom (color 960x540)" does.
 * Either number may be a counter's mark. */
lap_name_part lap_find_target_size(const char *name);

/* Stands there in a row's name, since the size may change. */
#define LAP_ANY_SIZE "#x#"

/* The " (512x512)" that ends the name of one of a label's sizes. */
#define LAP_OTHER_SIZES "other sizes"
lap_name_part lap_find_size_ending(const char *name);

/* The " 64x8x1" or " indirect" that ends a dispatch's name. */
lap_name_part lap_find_grid(const char *name);

/* What does not fit is cut. */
lap_name_text lap_replace_part(const char *name, lap_name_part part, const char *text);

/* Each but the first leaves out more of the name than the one before it. */
typedef struct lap_split_name {
    lap_name_text shape;      /* A dispatch's grid, a render pass's size, or nothing. */
    lap_name_text shapeless;  /* A pass of several pipelines has its older name from here on. */
    lap_name_text label;      /* Without tags. */
    lap_name_text unnumbered; /* Without the " #2" of a pipeline that shares its name. */
} lap_split_name;

lap_split_name lap_split_row_name(const char *name, gpulap_kind kind);

#endif
