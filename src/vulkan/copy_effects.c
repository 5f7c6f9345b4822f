#include "vulkan/copy_effects.h"

#include "vulkan/effects.h"
#include "vulkan/formats.h"
#include "vulkan/images.h"

static void add_copy(lap_vk_recorder *to, lap_vk_region source, lap_vk_region region) {
    lap_vk_add_effect(to,
                      (lap_vk_effect){.kind = LAP_VK_COPIES, .region = region, .source = source});
}

void lap_vk_note_buffer_copy(lap_vk_recorder *to, uint64_t source, uint64_t buffer, uint32_t count,
                             const VkBufferCopy *regions) {
    for (const VkBufferCopy *each = regions; each < regions + count; each++)
        add_copy(to, lap_vk_region_of_buffer(source, each->srcOffset, each->size),
                 lap_vk_region_of_buffer(buffer, each->dstOffset, each->size));
}

void lap_vk_note_buffer_copy2(lap_vk_recorder *to, const VkCopyBufferInfo2 *info) {
    for (const VkBufferCopy2 *each = info->pRegions; each < info->pRegions + info->regionCount;
         each++)
        lap_vk_note_buffer_copy(to, LAP_VK_ID(info->srcBuffer), LAP_VK_ID(info->dstBuffer), 1,
                                &(VkBufferCopy){each->srcOffset, each->dstOffset, each->size});
}

void lap_vk_note_image_copy(lap_vk_recorder *to, uint64_t source, uint64_t image) {
    add_copy(to, lap_vk_region_of_image(source), lap_vk_region_of_image(image));
}

void lap_vk_note_image_copy2(lap_vk_recorder *to, const VkCopyImageInfo2 *info) {
    lap_vk_note_image_copy(to, LAP_VK_ID(info->srcImage), LAP_VK_ID(info->dstImage));
}

void lap_vk_note_copy_to_image(lap_vk_recorder *to, uint64_t source, uint64_t image) {
    add_copy(to, lap_vk_region_of_buffer(source, 0, VK_WHOLE_SIZE), lap_vk_region_of_image(image));
}

void lap_vk_note_copy_to_image2(lap_vk_recorder *to, const VkCopyBufferToImageInfo2 *info) {
    lap_vk_note_copy_to_image(to, LAP_VK_ID(info->srcBuffer), LAP_VK_ID(info->dstImage));
}

/* A copy takes depth and stencil apart. */
static VkFormat format_of_aspect(VkFormat format, VkImageAspectFlags aspect) {
    if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT)
        return VK_FORMAT_S8_UINT;
    return format == VK_FORMAT_D16_UNORM_S8_UINT    ? VK_FORMAT_D16_UNORM
           : format == VK_FORMAT_D24_UNORM_S8_UINT  ? VK_FORMAT_X8_D24_UNORM_PACK32
           : format == VK_FORMAT_D32_SFLOAT_S8_UINT ? VK_FORMAT_D32_SFLOAT
                                                    : format;
}

static uint32_t blocks_in(uint32_t texels, uint32_t side) {
    return (texels + side - 1) / side;
}

static void add_pictures(lap_vk_recorder *to, uint64_t source, uint64_t buffer,
                         const VkBufferImageCopy *copy) {
    const lap_vk_image *image = lap_vk_find_object(to->device, LAP_VK_IMAGE, source);
    const VkImageSubresourceLayers *part = &copy->imageSubresource;
    VkFormat format = format_of_aspect(image ? image->format : 0, part->aspectMask);
    lap_texel_block block = lap_vk_block_of(format);
    if (!image || !block.bytes) {
        add_copy(to, lap_vk_region_of_image(source),
                 lap_vk_region_of_buffer(buffer, copy->bufferOffset, VK_WHOLE_SIZE));
        return;
    }
    VkExtent3D size = copy->imageExtent;
    lap_picture_rows rows = {
        .width = blocks_in(size.width, block.width),
        .height = blocks_in(size.height, block.height),
        .texel_bytes = block.bytes,
        .row_bytes =
            blocks_in(LAP_MAX(copy->bufferRowLength, size.width), block.width) * block.bytes};
    uint64_t layer_bytes = (uint64_t)rows.row_bytes *
                           blocks_in(LAP_MAX(copy->bufferImageHeight, size.height), block.height);
    uint64_t bytes =
        (uint64_t)rows.row_bytes * (rows.height - 1) + (uint64_t)rows.width * block.bytes;
    uint32_t layers =
        size.depth * LAP_MIN(part->layerCount, image->shape.layers - part->baseArrayLayer);
    for (uint32_t layer = 0; layer < layers; layer++)
        lap_vk_add_effect(
            to, (lap_vk_effect){.kind = LAP_VK_COPIES_PICTURE,
                                .region = lap_vk_region_of_buffer(
                                    buffer, copy->bufferOffset + layer * layer_bytes, bytes),
                                .source = lap_vk_region_of_image(source),
                                .format = format,
                                .rows = rows});
}

void lap_vk_note_copy_from_image(lap_vk_recorder *to, uint64_t source, uint64_t buffer,
                                 uint32_t count, const VkBufferImageCopy *regions) {
    for (uint32_t index = 0; index < count; index++)
        add_pictures(to, source, buffer, &regions[index]);
}

void lap_vk_note_copy_from_image2(lap_vk_recorder *to, const VkCopyImageToBufferInfo2 *info) {
    for (const VkBufferImageCopy2 *each = info->pRegions; each < info->pRegions + info->regionCount;
         each++)
        add_pictures(to, LAP_VK_ID(info->srcImage), LAP_VK_ID(info->dstBuffer),
                     &(VkBufferImageCopy){each->bufferOffset, each->bufferRowLength,
                                          each->bufferImageHeight, each->imageSubresource,
                                          each->imageOffset, each->imageExtent});
}

void lap_vk_note_fill(lap_vk_recorder *to, uint64_t buffer, uint64_t offset, uint64_t bytes) {
    lap_vk_add_effect(to,
                      (lap_vk_effect){.kind = LAP_VK_FILLS,
                                      .region = lap_vk_region_of_buffer(buffer, offset, bytes)});
}

/* Only an occlusion query's result follows from what shaders compute. The rest measure the work. */
void lap_vk_note_query_copy(lap_vk_recorder *to, uint64_t pool, uint32_t count, uint64_t buffer,
                            uint64_t offset, uint64_t stride, VkQueryResultFlags flags) {
    if (count == 0)
        return;
    uint64_t last = (flags & VK_QUERY_RESULT_64_BIT ? sizeof(uint64_t) : sizeof(uint32_t)) *
                    (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT ? 2 : 1);
    lap_vk_effect write = {
        .kind = LAP_VK_WRITES_TIMESTAMPS,
        .region = lap_vk_region_of_buffer(buffer, offset, (count - 1) * stride + last)};
    if (lap_vk_find_object(to->device, LAP_VK_OCCLUSION_POOL, pool)) {
        lap_vk_note_opaque_work(to, false);
        write.kind = LAP_VK_WRITES;
    }
    lap_vk_add_effect(to, write);
}
