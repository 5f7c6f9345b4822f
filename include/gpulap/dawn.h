/* For a C++20 program that calls Dawn through its procedure table, where gpulap record cannot see
 * the calls. There is nothing to link. docs/reference/library.md has an example. */
#ifndef GPULAP_DAWN_H
#define GPULAP_DAWN_H

#include "base.h"

#if defined(__cplusplus) && defined(__cpp_concepts)

#ifdef __linux__
#include <dlfcn.h>
#include <string>
#endif

/* clang-format off */
#define GPULAP_DAWN_ENTRIES(X) \
    X(createInstance) X(getProcAddress) X(instanceProcessEvents) X(instanceWaitAny) \
    X(adapterRequestDevice) X(deviceAddRef) X(deviceRelease) X(deviceDestroy) X(deviceGetFeatures) \
    X(deviceHasFeature) X(deviceGetQueue) X(deviceCreateQuerySet) X(deviceCreateBuffer) \
    X(deviceCreateTexture) X(deviceCreateShaderModule) X(deviceCreateComputePipeline) \
    X(deviceCreateRenderPipeline) X(deviceCreateCommandEncoder) X(deviceCreateRenderBundleEncoder) \
    X(deviceCreateComputePipelineAsync) X(deviceCreateRenderPipelineAsync) X(queueAddRef) \
    X(queueRelease) X(queueSubmit) X(queueWriteBuffer) X(queueWriteTexture) \
    X(queueOnSubmittedWorkDone) X(bufferAddRef) X(bufferRelease) X(bufferMapAsync) X(bufferUnmap) \
    X(bufferDestroy) X(textureAddRef) X(textureRelease) X(textureCreateView) X(textureViewAddRef) \
    X(textureViewRelease) X(shaderModuleAddRef) X(shaderModuleRelease) X(computePipelineAddRef) \
    X(computePipelineRelease) X(renderPipelineAddRef) X(renderPipelineRelease) X(surfaceConfigure) \
    X(surfaceGetCurrentTexture) X(surfacePresent) X(commandEncoderAddRef) X(commandEncoderRelease) \
    X(commandEncoderFinish) X(commandEncoderPushDebugGroup) X(commandEncoderPopDebugGroup) \
    X(commandEncoderBeginComputePass) X(commandEncoderBeginRenderPass) \
    X(commandEncoderClearBuffer) X(commandEncoderCopyBufferToBuffer) \
    X(commandEncoderCopyBufferToTexture) X(commandEncoderCopyTextureToBuffer) \
    X(commandEncoderCopyTextureToTexture) X(commandBufferAddRef) X(commandBufferRelease) \
    X(computePassEncoderAddRef) X(computePassEncoderRelease) X(computePassEncoderEnd) \
    X(computePassEncoderSetPipeline) X(computePassEncoderSetBindGroup) \
    X(computePassEncoderInsertDebugMarker) X(computePassEncoderWriteTimestamp) \
    X(computePassEncoderPushDebugGroup) X(computePassEncoderPopDebugGroup) \
    X(computePassEncoderDispatchWorkgroups) X(computePassEncoderDispatchWorkgroupsIndirect) \
    X(renderPassEncoderAddRef) X(renderPassEncoderRelease) X(renderPassEncoderEnd) \
    X(renderPassEncoderSetPipeline) X(renderPassEncoderExecuteBundles) \
    X(renderPassEncoderPushDebugGroup) X(renderPassEncoderPopDebugGroup) X(renderPassEncoderDraw) \
    X(renderPassEncoderDrawIndexed) X(renderPassEncoderDrawIndirect) \
    X(renderPassEncoderDrawIndexedIndirect) X(renderBundleEncoderAddRef) \
    X(renderBundleEncoderRelease) X(renderBundleEncoderFinish) X(renderBundleEncoderDraw) \
    X(renderBundleEncoderDrawIndexed) X(renderBundleEncoderDrawIndirect) \
    X(renderBundleEncoderDrawIndexedIndirect) X(renderBundleAddRef) X(renderBundleRelease) \
    X(adapterCreateDevice) X(deviceTick) X(computePassEncoderSetResourceTable) \
    X(computePassEncoderSetImmediates) X(devicePopErrorScope) X(textureGetFormat) \
    X(renderPassEncoderMultiDrawIndirect) X(renderPassEncoderMultiDrawIndexedIndirect) \
    X(bindGroupAddRef) X(bindGroupLayoutAddRef) X(bindGroupLayoutRelease) X(bindGroupRelease) \
    X(bufferSetLabel) X(computePipelineGetBindGroupLayout) X(deviceCreateBindGroup) \
    X(deviceCreateBindGroupLayout) X(deviceCreatePipelineLayout) X(deviceCreateSampler) \
    X(pipelineLayoutAddRef) X(pipelineLayoutRelease) X(renderBundleEncoderSetBindGroup) \
    X(renderBundleEncoderSetIndexBuffer) X(renderBundleEncoderSetPipeline) \
    X(renderBundleEncoderSetVertexBuffer) X(renderPassEncoderSetBindGroup) \
    X(renderPassEncoderSetIndexBuffer) X(renderPassEncoderSetVertexBuffer) \
    X(renderPipelineGetBindGroupLayout) X(textureDestroy) X(textureSetLabel) \
    X(commandEncoderResolveQuerySet)
/* clang-format on */

/* Under gpulap record, points the table's entries at gpulap's, and returns true. Otherwise it
 * changes nothing. Call it before any WebGPU call, on Dawn's own table: put any wrappers of yours
 * around the result. Any thread. */
template <class Table> bool gpulap_wrap_procs([[maybe_unused]] Table &procs) {
#ifdef __linux__
    using lookup = decltype(procs.getProcAddress);
    auto capture =
        reinterpret_cast<lookup (*)(lookup)>(dlsym(RTLD_DEFAULT, "gpulap_capture_procs"));
    lookup find = capture ? capture(procs.getProcAddress) : nullptr;
    if (!find) {
        dlerror();
        return false;
    }
    auto wrap = [find]<class Entry>(Entry &entry, std::string name) {
        name = "wgpu" + name;
        name[4] = static_cast<char>(name[4] - 'a' + 'A');
        if (auto found = find({name.data(), name.size()}))
            entry = reinterpret_cast<Entry>(found);
    };
    /* Not every release of Dawn has them all. */
#define GPULAP_WRAP(entry)                                                                         \
    if constexpr (requires { procs.entry; })                                                       \
        wrap(procs.entry, #entry);
    GPULAP_DAWN_ENTRIES(GPULAP_WRAP)
#undef GPULAP_WRAP
    return true;
#else
    return false;
#endif
}

#undef GPULAP_DAWN_ENTRIES
#endif
#endif
