/* Every command that is work for the GPU: X(name, what to do before it, parameter types...).
 *
 * The layer reads few of their parameters, so a type here says only how one is passed. That way
 * a command needs no header that is new enough to declare it. After the command buffer, they are
 * named a, b, c and so on. */
#ifndef LAP_VULKAN_WORK_COMMANDS_H
#define LAP_VULKAN_WORK_COMMANDS_H

/* U32: a number, flags or an enum. U64: a handle, size or address. PTR: any pointer. */
/* clang-format off */
#define LAP_VK_WORK_COMMANDS(X) \
    X(CmdDispatch, DISPATCH(a, b, c), U32, U32, U32) \
    X(CmdDispatchBase, DISPATCH(d, e, f), U32, U32, U32, U32, U32, U32) \
    X(CmdDispatchIndirect, INDIRECT_DISPATCH, U64, U64) \
    X(CmdDispatchIndirect2KHR, INDIRECT_DISPATCH, PTR) \
    X(CmdTraceRaysKHR, RAYS(e, f, g), PTR, PTR, PTR, PTR, U32, U32, U32) \
    X(CmdTraceRaysNV, RAYS(l, m, n), \
      U64, U64, U64, U64, U64, U64, U64, U64, U64, U64, U64, U32, U32, U32) \
    X(CmdTraceRaysIndirectKHR, INDIRECT_RAYS, PTR, PTR, PTR, PTR, U64) \
    X(CmdTraceRaysIndirect2KHR, INDIRECT_RAYS, U64) \
    \
    X(CmdDraw, DRAW(PLAIN, a, b), U32, U32, U32, U32) \
    X(CmdDrawIndexed, DRAW(INDEXED, a, b), U32, U32, U32, I32, U32) \
    X(CmdDrawIndirect, INDIRECT_DRAWS(PLAIN, c), U64, U64, U32, U32) \
    X(CmdDrawIndexedIndirect, INDIRECT_DRAWS(INDEXED, c), U64, U64, U32, U32) \
    X(CmdDrawIndirectCount, UNCOUNTED_DRAWS(PLAIN), U64, U64, U64, U64, U32, U32) \
    X(CmdDrawIndexedIndirectCount, UNCOUNTED_DRAWS(INDEXED), U64, U64, U64, U64, U32, U32) \
    X(CmdDrawIndirectByteCountEXT, INDIRECT_DRAWS(PLAIN, 1), U32, U32, U64, U64, U32, U32) \
    X(CmdDrawMultiEXT, MULTI_DRAW(PLAIN), U32, PTR, U32, U32, U32) \
    X(CmdDrawMultiIndexedEXT, MULTI_DRAW(INDEXED), U32, PTR, U32, U32, U32, PTR) \
    X(CmdDrawMeshTasksEXT, MESHES(a, b, c), U32, U32, U32) \
    X(CmdDrawMeshTasksIndirectEXT, INDIRECT_DRAWS(PLAIN, c), U64, U64, U32, U32) \
    X(CmdDrawMeshTasksIndirectCountEXT, UNCOUNTED_DRAWS(PLAIN), U64, U64, U64, U64, U32, U32) \
    X(CmdDrawMeshTasksNV, MESHES(a, 1, 1), U32, U32) \
    X(CmdDrawMeshTasksIndirectNV, INDIRECT_DRAWS(PLAIN, c), U64, U64, U32, U32) \
    X(CmdDrawMeshTasksIndirectCountNV, UNCOUNTED_DRAWS(PLAIN), U64, U64, U64, U64, U32, U32) \
    X(CmdDrawClusterHUAWEI, MESHES(a, b, c), U32, U32, U32) \
    X(CmdDrawClusterIndirectHUAWEI, INDIRECT_DRAWS(PLAIN, 1), U64, U64) \
    X(CmdDrawIndirect2KHR, UNCOUNTED_DRAWS(PLAIN), PTR) \
    X(CmdDrawIndexedIndirect2KHR, UNCOUNTED_DRAWS(INDEXED), PTR) \
    X(CmdDrawIndirectCount2KHR, UNCOUNTED_DRAWS(PLAIN), PTR) \
    X(CmdDrawIndexedIndirectCount2KHR, UNCOUNTED_DRAWS(INDEXED), PTR) \
    X(CmdDrawMeshTasksIndirect2EXT, UNCOUNTED_DRAWS(PLAIN), PTR) \
    X(CmdDrawMeshTasksIndirectCount2EXT, UNCOUNTED_DRAWS(PLAIN), PTR) \
    X(CmdDrawIndirectByteCount2EXT, INDIRECT_DRAWS(PLAIN, 1), U32, U32, PTR, U32, U32) \
    X(CmdExecuteGeneratedCommandsNV, GENERATED, U32, PTR) \
    X(CmdExecuteGeneratedCommandsEXT, GENERATED, U32, PTR) \
    \
    X(CmdCopyBuffer, COPY(buffer_copy, a, b, c, d), U64, U64, U32, PTR) \
    X(CmdCopyImage, COPY(image_copy, a, c), U64, U32, U64, U32, U32, PTR) \
    X(CmdCopyBufferToImage, COPY(copy_to_image, a, b), U64, U64, U32, U32, PTR) \
    X(CmdCopyImageToBuffer, COPY(copy_from_image, a, c, d, e), U64, U32, U64, U32, PTR) \
    X(CmdBlitImage, COPY(image_copy, a, c), U64, U32, U64, U32, U32, PTR, U32) \
    X(CmdResolveImage, COPY(image_copy, a, c), U64, U32, U64, U32, U32, PTR) \
    X(CmdCopyBuffer2, COPY(buffer_copy2, a), PTR) \
    X(CmdCopyImage2, COPY(image_copy2, a), PTR) \
    X(CmdCopyBufferToImage2, COPY(copy_to_image2, a), PTR) \
    X(CmdCopyImageToBuffer2, COPY(copy_from_image2, a), PTR) \
    X(CmdBlitImage2, COPY(image_copy2, a), PTR) \
    X(CmdResolveImage2, COPY(image_copy2, a), PTR) \
    X(CmdFillBuffer, COPY(fill, a, b, c), U64, U64, U64, U32) \
    X(CmdUpdateBuffer, COPY(fill, a, b, c), U64, U64, U64, PTR) \
    X(CmdClearColorImage, CLEAR, U64, U32, PTR, U32, PTR) \
    X(CmdClearDepthStencilImage, CLEAR, U64, U32, PTR, U32, PTR) \
    X(CmdCopyQueryPoolResults, COPY(query_copy, a, c, d, e, f, g), \
      U64, U32, U32, U64, U64, U64, U32) \
    X(CmdCopyMemoryKHR, OPAQUE_COPY, PTR) \
    X(CmdCopyMemoryToImageKHR, OPAQUE_COPY, PTR) \
    X(CmdCopyImageToMemoryKHR, OPAQUE_COPY, PTR) \
    X(CmdUpdateMemoryKHR, OPAQUE_COPY, PTR, U32, U64, PTR) \
    X(CmdFillMemoryKHR, OPAQUE_COPY, PTR, U32, U32) \
    X(CmdCopyQueryPoolResultsToMemoryKHR, OPAQUE_COPY, U64, U32, U32, PTR, U32, U32) \
    X(CmdCopyMemoryIndirectNV, OPAQUE_COPY, U64, U32, U32) \
    X(CmdCopyMemoryIndirectKHR, OPAQUE_COPY, PTR) \
    X(CmdCopyMemoryToImageIndirectNV, OPAQUE_COPY, U64, U32, U32, U64, U32, PTR) \
    X(CmdCopyMemoryToImageIndirectKHR, OPAQUE_COPY, PTR) \
    X(CmdDecompressMemoryNV, OPAQUE_COPY, U32, PTR) \
    X(CmdDecompressMemoryEXT, OPAQUE_COPY, PTR) \
    X(CmdDecompressMemoryIndirectCountNV, OPAQUE_COPY, U64, U64, U32) \
    X(CmdDecompressMemoryIndirectCountEXT, OPAQUE_COPY, U64, U64, U64, U32, U32) \
    X(CmdCopyTensorARM, OPAQUE_COPY, PTR) \
    X(CmdConvertCooperativeVectorMatrixNV, OPAQUE_COPY, U32, PTR) \
    \
    X(CmdBuildAccelerationStructuresKHR, STRUCTURE_BUILD, U32, PTR, PTR) \
    X(CmdBuildAccelerationStructuresIndirectKHR, STRUCTURE_BUILD, U32, PTR, PTR, PTR, PTR) \
    X(CmdBuildAccelerationStructureNV, STRUCTURE_BUILD, PTR, U64, U64, U32, U64, U64, U64, U64) \
    X(CmdBuildClusterAccelerationStructureIndirectNV, STRUCTURE_BUILD, PTR) \
    X(CmdBuildPartitionedAccelerationStructuresNV, STRUCTURE_BUILD, PTR) \
    X(CmdBuildMicromapsEXT, STRUCTURE_BUILD, U32, PTR) \
    X(CmdCopyAccelerationStructureKHR, STRUCTURE_COPY(false), PTR) \
    X(CmdCopyAccelerationStructureNV, STRUCTURE_COPY(false), U64, U64, U32) \
    X(CmdCopyAccelerationStructureToMemoryKHR, STRUCTURE_COPY(true), PTR) \
    X(CmdCopyMemoryToAccelerationStructureKHR, STRUCTURE_COPY(false), PTR) \
    X(CmdCopyMicromapEXT, STRUCTURE_COPY(false), PTR) \
    X(CmdCopyMicromapToMemoryEXT, STRUCTURE_COPY(true), PTR) \
    X(CmdCopyMemoryToMicromapEXT, STRUCTURE_COPY(false), PTR) \
    \
    X(CmdCuLaunchKernelNVX, OTHER(LAP_VK_COMPUTE, "CUDA kernels"), PTR) \
    X(CmdCudaLaunchKernelNV, OTHER(LAP_VK_COMPUTE, "CUDA kernels"), PTR) \
    X(CmdPreprocessGeneratedCommandsNV, OTHER(LAP_VK_SPECIAL, "preprocessing"), PTR) \
    X(CmdPreprocessGeneratedCommandsEXT, OTHER(LAP_VK_SPECIAL, "preprocessing"), PTR, PTR) \
    X(CmdDispatchDataGraphARM, OTHER(LAP_VK_SPECIAL, "data graphs"), U64, PTR) \
    X(CmdOpticalFlowExecuteNV, OTHER(LAP_VK_SPECIAL, "optical flow"), U64, PTR) \
    X(CmdDecodeVideoKHR, OTHER(LAP_VK_SPECIAL, "video decoding"), PTR) \
    X(CmdEncodeVideoKHR, OTHER(LAP_VK_SPECIAL, "video encoding"), PTR)
/* clang-format on */

#endif
