#include "mesh.h"

#include "message.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const double FITTED_SIZE = 3;
static const double FLOOR_GAP = 0.004; /* Keeps a flat model out of the floor. */
static const float CREASE_DEGREES = 70;

static vec3 from_assimp(struct aiVector3D v) {
    return (vec3){v.x, v.y, v.z};
}

/* Assimp's own words for these cases do not name the cause, and it would wait for ever on a pipe.
 */
static bool check_file(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || access(path, R_OK) != 0)
        return FAIL("cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(file.st_mode))
        return FAIL("cannot read %s: it is not a regular file", path);
    return file.st_size > 0 || FAIL("%s is empty", path);
}

static const struct aiScene *import(const char *path) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyFloat(settings, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, CREASE_DEGREES);
    const struct aiScene *model = aiImportFileExWithProperties(
        path,
        aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_PreTransformVertices,
        NULL, settings);
    aiReleasePropertyStore(settings);
    return model;
}

/* The bounds of the triangles alone: stray points and lines are not drawn. */
static bool measure(const struct aiScene *model, const char *path, box *bounds) {
    *bounds = box_empty();
    for (unsigned m = 0; m < model->mNumMeshes; m++) {
        const struct aiMesh *part = model->mMeshes[m];
        for (unsigned v = 0; v < part->mNumVertices; v++) {
            struct aiVector3D point = part->mVertices[v];
            if (!isfinite(point.x) || !isfinite(point.y) || !isfinite(point.z))
                return FAIL("%s has a vertex that is infinite or not a number", path);
        }
        for (unsigned f = 0; f < part->mNumFaces; f++) {
            const struct aiFace *face = &part->mFaces[f];
            for (int corner = 0; face->mNumIndices == 3 && corner < 3; corner++)
                *bounds = box_with(*bounds, from_assimp(part->mVertices[face->mIndices[corner]]));
        }
    }
    if (bounds->low.x > bounds->high.x)
        return FAIL("%s has no triangles; points and lines cannot be drawn", path);
    return vec3_largest(box_size(*bounds)) > 0 ||
           FAIL("%s has no size: in 32-bit floats, all its vertices are one point", path);
}

/* In doubles, as the size of a huge model and the scale of a tiny one overflow a float. */
static void fit(const struct aiScene *model, box bounds) {
    double width = (double)bounds.high.x - bounds.low.x;
    double height = (double)bounds.high.y - bounds.low.y;
    double depth = (double)bounds.high.z - bounds.low.z;
    double scale = FITTED_SIZE / fmax(width, fmax(height, depth));
    for (unsigned m = 0; m < model->mNumMeshes; m++)
        for (unsigned v = 0; v < model->mMeshes[m]->mNumVertices; v++) {
            struct aiVector3D *point = &model->mMeshes[m]->mVertices[v];
            point->x = (float)(((double)point->x - bounds.low.x - width / 2) * scale);
            point->y = (float)(((double)point->y - bounds.low.y) * scale + FLOOR_GAP);
            point->z = (float)(((double)point->z - bounds.low.z - depth / 2) * scale);
        }
}

/* Files hold normals that are zero, not numbers, or turned inwards. */
static vec3 usable_normal(vec3 given, vec3 flat) {
    vec3 normal = vec3_unit(given);
    float agreement = vec3_dot(normal, flat);
    if (!isfinite(agreement) || fabsf(agreement) < 0.1f)
        return flat;
    return agreement < 0 ? vec3_scale(normal, -1) : normal;
}

static bool add_face(scene *world, const struct aiMesh *part, const unsigned indices[3]) {
    triangle face = {0};
    for (int corner = 0; corner < 3; corner++)
        face.corners[corner] = from_assimp(part->mVertices[indices[corner]]);
    vec3 area = vec3_cross(vec3_sub(face.corners[1], face.corners[0]),
                           vec3_sub(face.corners[2], face.corners[0]));
    if (vec3_length(area) < 1e-15f)
        return true;
    vec3 flat = vec3_unit(area);
    for (int corner = 0; corner < 3; corner++)
        face.normals[corner] =
            part->mNormals ? usable_normal(from_assimp(part->mNormals[indices[corner]]), flat)
                           : flat;
    return scene_add(world, face);
}

static bool add_faces(scene *world, const struct aiScene *model, const char *path) {
    for (unsigned m = 0; m < model->mNumMeshes; m++) {
        const struct aiMesh *part = model->mMeshes[m];
        for (unsigned f = 0; f < part->mNumFaces; f++)
            if (part->mFaces[f].mNumIndices == 3 &&
                !add_face(world, part, part->mFaces[f].mIndices))
                return false;
    }
    scene_drop_repeats(world);
    return world->triangle_count > 0 || FAIL("%s has no triangle with any area", path);
}

static vec3 turned(vec3 v, float angle) {
    return (vec3){v.x * cosf(angle) + v.z * sinf(angle), v.y,
                  v.z * cosf(angle) - v.x * sinf(angle)};
}

/* Shows the longer side, a little askew, and from higher up the flatter the model is. */
static void pose(scene *world) {
    vec3 size = box_size(scene_bounds(world));
    float angle = size.z > size.x ? 1.4f : 0.4f;
    for (triangle *face = world->triangles; face < world->triangles + world->triangle_count; face++)
        for (int corner = 0; corner < 3; corner++) {
            face->corners[corner] = turned(face->corners[corner], angle);
            face->normals[corner] = turned(face->normals[corner], angle);
        }
    float flatness = fmaxf(0, 1 - 3 * size.y / vec3_largest(size));
    world->viewpoint = (viewpoint){.pitch = 0.2f + 0.4f * flatness, .fill = 0.78f};
}

bool mesh_load(scene *world, const char *path) {
    if (!check_file(path))
        return false;
    const struct aiScene *model = import(path);
    if (!model)
        return FAIL("cannot load %s as a mesh: %s", path, aiGetErrorString());
    box bounds;
    if (!measure(model, path, &bounds)) {
        aiReleaseImport(model);
        return false;
    }
    /* Normals come after fitting: at extreme scales Assimp's would overflow or vanish. */
    fit(model, bounds);
    model = aiApplyPostProcessing(model, aiProcess_GenSmoothNormals);
    if (!model)
        return FAIL("cannot compute normals for %s", path);
    bool added = add_faces(world, model, path);
    aiReleaseImport(model);
    world->materials[0] = (material){.colour = {0.7f, 0.11f, 0.025f}, .roughness = 0.03f};
    if (added)
        pose(world);
    return added;
}
