/* A scene from a model file, in any format that Assimp reads. */
#ifndef DEMO_MESH_H
#define DEMO_MESH_H

#include "scene.h"

/* Fills an empty scene with the model, scaled and stood in the middle of the floor, or complains.
 * Either way the caller frees the scene. */
bool mesh_load(scene *world, const char *path);

#endif
