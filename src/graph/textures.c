/* Declaring textures and their views. */
#include "graph/formats.h"
#include "graph/graph.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define DIMENSION(name) WGPUTextureViewDimension_##name
#define OR(value, otherwise) ((value) ? (value) : (otherwise))

typedef struct shape_words {
    char text[128];
} shape_words;

WGPUTextureDimension lap_texture_dimension(WGPUTextureViewDimension dimension) {
    return dimension == DIMENSION(1D)   ? WGPUTextureDimension_1D
           : dimension == DIMENSION(3D) ? WGPUTextureDimension_3D
                                        : WGPUTextureDimension_2D;
}

/* Two shapes have the same words just when one WebGPU texture can serve both. */
static shape_words describe(const lap_shape *shape) {
    shape_words words;
    snprintf(words.text, sizeof words.text, "%dD %ux%ux%u, format 0x%x, %u mips, %u samples",
             (int)(lap_texture_dimension(shape->dimension) - WGPUTextureDimension_1D) + 1,
             shape->width, shape->height, shape->layers, (unsigned)shape->format, shape->mips,
             shape->samples);
    return words;
}

static lap_shape shape_of(WGPUTexture texture) {
    WGPUTextureDimension dimension = wgpuTextureGetDimension(texture);
    return (lap_shape){wgpuTextureGetFormat(texture),
                       dimension == WGPUTextureDimension_1D   ? DIMENSION(1D)
                       : dimension == WGPUTextureDimension_3D ? DIMENSION(3D)
                                                              : DIMENSION(Undefined),
                       wgpuTextureGetWidth(texture),
                       wgpuTextureGetHeight(texture),
                       wgpuTextureGetDepthOrArrayLayers(texture),
                       wgpuTextureGetMipLevelCount(texture),
                       wgpuTextureGetSampleCount(texture)};
}

bool lap_check_texture(const char *id, const lap_shape *shape, WGPUTextureUsage usage,
                       WGPUTexture texture, gpulap_error *error) {
    lap_shape actual = shape_of(texture);
    if (lap_texture_dimension(actual.dimension) == lap_texture_dimension(shape->dimension))
        actual.dimension = shape->dimension;
    if (memcmp(&actual, shape, sizeof actual) != 0) {
        shape_words wanted = describe(shape), found = describe(&actual);
        return LAP_REFUSE(error, ARGUMENT, "'%s' is declared as %s, but its texture is %s", id,
                          wanted.text, found.text);
    }
    uint64_t missing = usage & ~wgpuTextureGetUsage(texture);
    return !missing || LAP_REFUSE(error, ARGUMENT,
                                  "the texture for '%s' lacks usage flags 0x%" PRIx64, id, missing);
}

static lap_shape complete_shape(const gpulap_texture_descriptor *given) {
    lap_shape base = given->texture ? shape_of(given->texture)
                                    : (lap_shape){.height = given->dimension == DIMENSION(1D),
                                                  .layers = 1,
                                                  .mips = 1,
                                                  .samples = 1};
    lap_shape shape = {OR(given->format, base.format),  OR(given->dimension, base.dimension),
                       OR(given->width, base.width),    OR(given->height, base.height),
                       OR(given->layers, base.layers),  OR(given->mips, base.mips),
                       OR(given->samples, base.samples)};
    shape.dimension = OR(shape.dimension, shape.layers > 1 ? DIMENSION(2DArray) : DIMENSION(2D));
    return shape;
}

/* Holds for a texture and a view alike. NULL if nothing is wrong. */
static const char *dimension_fault(const lap_shape *shape) {
    bool cube = shape->dimension == DIMENSION(Cube);
    if (shape->dimension < DIMENSION(1D) || shape->dimension > DIMENSION(3D))
        return "has an unknown dimension";
    if (shape->dimension == DIMENSION(1D) && (shape->height > 1 || shape->layers > 1))
        return "is 1D, with a height or depth above 1";
    if (shape->dimension == DIMENSION(2D) && shape->layers > 1)
        return "is 2D, with several layers";
    if (!cube && shape->dimension != DIMENSION(CubeArray))
        return NULL;
    if (shape->width != shape->height)
        return "is a cube whose faces are not square";
    return shape->layers % 6 || (cube && shape->layers != 6) ? "needs 6 layers for each cube"
                                                             : NULL;
}

static const char *shape_fault(const gpulap_graph *graph, const lap_shape *shape) {
    lap_format format = lap_texture_format(shape->format);
    if (!shape->width || !shape->height)
        return "has no width or no height";
    if (!format.block_bytes ||
        (format.feature && !wgpuDeviceHasFeature(graph->device, format.feature)))
        return "has a format that is unknown, or that the device lacks";
    uint32_t side = LAP_MAX(shape->width, shape->height), most_mips = 1;
    if (shape->dimension == DIMENSION(3D))
        side = LAP_MAX(side, shape->layers);
    while (shape->dimension != DIMENSION(1D) && (side /= 2))
        most_mips++;
    if (shape->mips > most_mips)
        return "has more mips than its size allows";
    if (shape->samples > 16 || shape->samples & (shape->samples - 1))
        return "has a sample count that no device has";
    if (shape->samples > 1 && (shape->dimension != DIMENSION(2D) || shape->mips > 1))
        return "is multisampled, and so must be 2D with one mip";
    return dimension_fault(shape);
}

static bool check_limits(const gpulap_graph *graph, const char *id, const lap_shape *shape,
                         gpulap_error *error) {
    const WGPULimits *limits = &graph->limits;
    uint32_t side = shape->dimension == DIMENSION(1D)   ? limits->maxTextureDimension1D
                    : shape->dimension == DIMENSION(3D) ? limits->maxTextureDimension3D
                                                        : limits->maxTextureDimension2D;
    uint32_t layers = shape->dimension == DIMENSION(3D) ? side : limits->maxTextureArrayLayers;
    /* No device comes near this. */
    side = LAP_MIN(side, 1U << 18);
    layers = LAP_MIN(layers, 1U << 18);
    return (shape->width <= side && shape->height <= side && shape->layers <= layers) ||
           LAP_REFUSE(
               error, LIMIT,
               "texture '%s' is %ux%ux%u, past the device's limit of %u a side and %u layers", id,
               shape->width, shape->height, shape->layers, side, layers);
}

lap_texture_shape lap_texels_of(const lap_shape *shape) {
    return (lap_texture_shape){.block = lap_block_of_format(shape->format, LAP_HAS_NORM16_FORMATS),
                               .volume = shape->dimension == DIMENSION(3D),
                               .width = shape->width,
                               .height = shape->height,
                               .layers = shape->layers,
                               .mips = shape->mips,
                               .samples = shape->samples};
}

static bool check_origin(const gpulap_texture_descriptor *given, gpulap_error *error) {
    if ((unsigned)given->origin > GPULAP_EXTERNAL)
        return LAP_REFUSE(error, ARGUMENT, "texture '%s' has an unknown origin", given->id);
    if (given->origin != GPULAP_IMPORTED && (given->texture || given->persistent))
        return LAP_REFUSE(error, ARGUMENT,
                          "texture '%s' must be imported to have a default or be persistent",
                          given->id);
    return true;
}

static bool measure_texture(gpulap_graph *graph, const gpulap_texture_descriptor *given,
                            lap_resource *resource, lap_storage *storage, lap_shape *shape,
                            lap_resource_view *whole, gpulap_error *error) {
    *shape = complete_shape(given);
    storage->usage = OR(given->usage, given->texture ? wgpuTextureGetUsage(given->texture) : 0);
    const char *fault = storage->usage ? shape_fault(graph, shape) : "has no usage flags";
    shape_words words = describe(shape);
    if (fault)
        return LAP_REFUSE(error, ARGUMENT, "texture '%s' (%s) %s", given->id, words.text, fault);
    if (!check_limits(graph, given->id, shape, error) ||
        (given->texture &&
         !lap_check_texture(given->id, shape, storage->usage, given->texture, error)))
        return false;
    lap_format format = lap_texture_format(shape->format);
    whole->end_layer = shape->dimension == DIMENSION(3D) ? 1 : shape->layers;
    whole->end_mip = (uint8_t)shape->mips;
    whole->end_aspect = format.depth && format.stencil ? 2 : 1;
    resource->bytes = (uint64_t)lap_texture_bytes(lap_texels_of(shape));
    return lap_take_family(&graph->model, words.text, &resource->family, error);
}

static gpulap_resource add_texture(gpulap_graph *graph, const gpulap_texture_descriptor *texture,
                                   size_t size, gpulap_error *error) {
    gpulap_texture_descriptor given;
    lap_resource resource = {.kind = GPULAP_TEXTURE};
    if (!lap_take_descriptor(graph, &given, sizeof given, texture, size, error) ||
        !lap_take_resource_id(graph, given.id, &resource.id, error))
        return (gpulap_resource){0};
    if (given.texture && given.origin == GPULAP_TRANSIENT)
        given.origin = GPULAP_IMPORTED;
    resource.origin = (uint8_t)given.origin;
    resource.persistent = given.persistent;
    lap_storage storage = {.usage = WGPUTextureUsage_TextureBinding, .standing = given.texture};
    lap_shape shape = {0};
    lap_resource_view whole = {.end = 1, .end_layer = 1, .end_mip = 1, .end_aspect = 1};
    if (!check_origin(&given, error) ||
        (given.origin != GPULAP_EXTERNAL &&
         !measure_texture(graph, &given, &resource, &storage, &shape, &whole, error)))
        return (gpulap_resource){0};
    return lap_add_resource(graph, resource, storage, &shape, whole, error);
}

gpulap_resource gpulap_graph_add_texture_sized(gpulap_graph *graph,
                                               const gpulap_texture_descriptor *texture,
                                               size_t size, gpulap_error *error) {
    gpulap_error unheard = {0};
    gpulap_resource handle = add_texture(graph, texture, size, error ? error : &unheard);
    lap_keep_refusal(graph, "gpulap_graph_add_texture", &unheard);
    return handle;
}

/* Narrows the view, and returns what is wrong, if anything. */
static const char *narrow(lap_shape shape, const gpulap_texture_view_descriptor *given,
                          lap_resource_view *view, lap_texture_view *made) {
    if (given->first_mip >= view->end_mip || given->first_layer >= view->end_layer)
        return "starts past the last mip or layer";
    uint32_t mips = view->end_mip - given->first_mip, layers = view->end_layer - given->first_layer;
    if (given->mip_count > mips || given->layer_count > layers)
        return "runs past the last mip or layer";
    layers = OR(given->layer_count, layers);

    lap_format format = lap_texture_format(shape.format);
    made->aspect = OR(given->aspect, WGPUTextureAspect_All);
    if (made->aspect == WGPUTextureAspect_DepthOnly && format.depth)
        view->end_aspect = 1;
    else if (made->aspect == WGPUTextureAspect_StencilOnly && format.stencil)
        view->first_aspect = format.depth;
    else if (made->aspect != WGPUTextureAspect_All)
        return "takes an aspect that the format lacks";

    made->dimension = OR(given->dimension, layers == view->end_layer ? shape.dimension
                                           : layers == 1             ? DIMENSION(2D)
                                                                     : DIMENSION(2DArray));
    if (lap_texture_dimension(made->dimension) != lap_texture_dimension(shape.dimension))
        return "has a dimension that does not suit the texture";
    view->first_mip = (uint8_t)given->first_mip;
    view->end_mip = (uint8_t)(given->first_mip + OR(given->mip_count, mips));
    view->first_layer = given->first_layer;
    view->end_layer = given->first_layer + layers;
    shape.dimension = made->dimension;
    shape.layers = layers;
    return dimension_fault(&shape);
}

static gpulap_resource view_texture(gpulap_graph *graph, const gpulap_texture_view_descriptor *view,
                                    size_t size, gpulap_error *error) {
    gpulap_texture_view_descriptor given;
    if (!lap_take_descriptor(graph, &given, sizeof given, view, size, error))
        return (gpulap_resource){0};
    const lap_resource_view *whole = lap_parent_view(graph, given.texture, GPULAP_TEXTURE, error);
    if (!whole)
        return (gpulap_resource){0};
    lap_resource_view part = *whole;
    lap_texture_view made = {0};
    const char *fault = narrow(*lap_shape_of(graph, part.resource), &given, &part, &made);
    if (!fault)
        return lap_add_view(graph, part, &made, error);
    lap_fail(error, GPULAP_ERROR_ARGUMENT, "a view of '%s', which has %d mips and %u layers, %s",
             lap_resource_id(&graph->model, part.resource), whole->end_mip, whole->end_layer,
             fault);
    return (gpulap_resource){0};
}

gpulap_resource gpulap_graph_view_texture_sized(gpulap_graph *graph,
                                                const gpulap_texture_view_descriptor *view,
                                                size_t size, gpulap_error *error) {
    gpulap_error unheard = {0};
    gpulap_resource handle = view_texture(graph, view, size, error ? error : &unheard);
    lap_keep_refusal(graph, "gpulap_graph_view_texture", &unheard);
    return handle;
}
