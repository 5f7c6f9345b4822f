/* A shared gpulap must see these too. */
#define WGPU_EXPORT __attribute__((visibility("default")))
#include "stub.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Most of these functions have no use for most of their parameters. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */

struct WGPUBufferImpl {
    WGPUBufferDescriptor made;
};

struct WGPUTextureImpl {
    WGPUTextureDescriptor made;
};

struct WGPUTextureViewImpl {
    WGPUTextureViewDescriptor made;
    WGPUTexture texture;
    int references;
};

stub_state stub;
static char the_device, the_encoder, the_pass;
static WGPUErrorType pending_error = WGPUErrorType_NoError;

WGPUDevice stub_device(void) {
    return (WGPUDevice)&the_device;
}

WGPUCommandEncoder stub_encoder(void) {
    return (WGPUCommandEncoder)&the_encoder;
}

WGPUTexture stub_viewed_texture(WGPUTextureView view) {
    return view->texture;
}

const WGPUTextureViewDescriptor *stub_view_descriptor(WGPUTextureView view) {
    return &view->made;
}

static void note(const char *text) {
    if (stub.logging)
        strncat(stub.log, text, sizeof stub.log - strlen(stub.log) - 1);
}

static void *make(const void *contents, size_t size) {
    void *object = malloc(size);
    if (!object)
        abort();
    stub.live++;
    return memcpy(object, contents, size);
}

static void drop(void *object) {
    stub.live--;
    free(object);
}

/* As in WebGPU, a failure gives an error and an object that must still be released. */
static void judge_creation(bool valid) {
    if (stub.lost || !valid)
        pending_error = WGPUErrorType_Validation;
    else if (++stub.creations == stub.refused_creation)
        pending_error = WGPUErrorType_OutOfMemory;
}

void wgpuDeviceAddRef(WGPUDevice device) {
    stub.live++;
}

void wgpuDeviceRelease(WGPUDevice device) {
    stub.live--;
}

WGPUStatus wgpuDeviceGetLimits(WGPUDevice device, WGPULimits *limits) {
    *limits = (WGPULimits){.maxTextureDimension1D = 8192,
                           .maxTextureDimension2D = 8192,
                           .maxTextureDimension3D = 2048,
                           .maxTextureArrayLayers = 256,
                           .maxColorAttachments = 8,
                           .maxBufferSize = stub.huge_limits ? UINT64_MAX : 1 << 28};
    return WGPUStatus_Success;
}

WGPUBool wgpuDeviceHasFeature(WGPUDevice device, WGPUFeatureName feature) {
    return feature == WGPUFeatureName_TextureCompressionBC;
}

void wgpuDevicePushErrorScope(WGPUDevice device, WGPUErrorFilter filter) {
    pending_error = WGPUErrorType_NoError;
}

WGPUFuture wgpuDevicePopErrorScope(WGPUDevice device, WGPUPopErrorScopeCallbackInfo callback) {
    callback.callback(WGPUPopErrorScopeStatus_Success, pending_error,
                      (WGPUStringView){"the stub says no", WGPU_STRLEN}, callback.userdata1, NULL);
    pending_error = WGPUErrorType_NoError;
    return (WGPUFuture){0};
}

WGPUBuffer wgpuDeviceCreateBuffer(WGPUDevice device, const WGPUBufferDescriptor *descriptor) {
    WGPUBufferUsage usage = descriptor->usage;
    WGPUBufferUsage reading = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst;
    WGPUBufferUsage writing = WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc;
    judge_creation(!(usage & WGPUBufferUsage_MapRead && usage & ~reading) &&
                   !(usage & WGPUBufferUsage_MapWrite && usage & ~writing));
    return make(descriptor, sizeof *descriptor);
}

WGPUTexture wgpuDeviceCreateTexture(WGPUDevice device, const WGPUTextureDescriptor *descriptor) {
    judge_creation(true);
    return make(descriptor, sizeof *descriptor);
}

WGPUTextureView wgpuTextureCreateView(WGPUTexture texture,
                                      const WGPUTextureViewDescriptor *descriptor) {
    struct WGPUTextureViewImpl view = {descriptor ? *descriptor : (WGPUTextureViewDescriptor){0},
                                       texture, 1};
    stub.views_made++;
    return make(&view, sizeof view);
}

void wgpuTextureViewAddRef(WGPUTextureView view) {
    view->references++;
}

void wgpuTextureViewRelease(WGPUTextureView view) {
    if (--view->references == 0)
        drop(view);
}

void wgpuBufferRelease(WGPUBuffer buffer) {
    drop(buffer);
}

void wgpuTextureRelease(WGPUTexture texture) {
    drop(texture);
}

#define GETTER(result, Type, name, field)                                                          \
    result wgpu##Type##Get##name(WGPU##Type object) {                                              \
        return object->made.field;                                                                 \
    }

GETTER(uint64_t, Buffer, Size, size)
GETTER(WGPUBufferUsage, Buffer, Usage, usage)
GETTER(WGPUTextureUsage, Texture, Usage, usage)
GETTER(WGPUTextureFormat, Texture, Format, format)
GETTER(WGPUTextureDimension, Texture, Dimension, dimension)
GETTER(uint32_t, Texture, Width, size.width)
GETTER(uint32_t, Texture, Height, size.height)
GETTER(uint32_t, Texture, DepthOrArrayLayers, size.depthOrArrayLayers)
GETTER(uint32_t, Texture, MipLevelCount, mipLevelCount)
GETTER(uint32_t, Texture, SampleCount, sampleCount)

#define DEBUG_GROUPS(Type)                                                                         \
    void wgpu##Type##PushDebugGroup(WGPU##Type target, WGPUStringView label) {                     \
        note(label.data);                                                                          \
    }                                                                                              \
    void wgpu##Type##PopDebugGroup(WGPU##Type target) {                                            \
        note(";");                                                                                 \
    }

#define PASS(Type, end)                                                                            \
    DEBUG_GROUPS(Type)                                                                             \
    void wgpu##Type##End(WGPU##Type target) {                                                      \
        note(end);                                                                                 \
    }                                                                                              \
    void wgpu##Type##Release(WGPU##Type target) {                                                  \
        stub.live--;                                                                               \
    }

DEBUG_GROUPS(CommandEncoder)
PASS(ComputePassEncoder, "]")
PASS(RenderPassEncoder, "}")

WGPUComputePassEncoder
wgpuCommandEncoderBeginComputePass(WGPUCommandEncoder encoder,
                                   const WGPUComputePassDescriptor *descriptor) {
    note("[");
    stub.live++;
    return (WGPUComputePassEncoder)&the_pass;
}

WGPURenderPassEncoder
wgpuCommandEncoderBeginRenderPass(WGPUCommandEncoder encoder,
                                  const WGPURenderPassDescriptor *descriptor) {
    note("{");
    stub.live++;
    if (descriptor->colorAttachmentCount)
        stub.color = descriptor->colorAttachments[0];
    if (descriptor->depthStencilAttachment)
        stub.depth = *descriptor->depthStencilAttachment;
    return (WGPURenderPassEncoder)&the_pass;
}

void wgpuComputePassEncoderDispatchWorkgroups(WGPUComputePassEncoder target, uint32_t x, uint32_t y,
                                              uint32_t z) {
    note("d");
}

void wgpuComputePassEncoderDispatchWorkgroupsIndirect(WGPUComputePassEncoder target,
                                                      WGPUBuffer buffer, uint64_t offset) {
    char text[32];
    snprintf(text, sizeof text, "i%" PRIu64, offset);
    note(text);
    stub.indirect = buffer;
}
/* NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */
