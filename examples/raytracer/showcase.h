/* The generated scene: a gold knot and some balls before a curved bar chart. */
#ifndef DEMO_SHOWCASE_H
#define DEMO_SHOWCASE_H

#include "scene.h"

/* Fills an empty scene, or complains. */
bool showcase_generate(scene *world);

#endif
