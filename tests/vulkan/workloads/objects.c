/* Steps that make buffers, images and memory. Each is known by a SLOT from 0 to 7, and none is
 * destroyed unless the script says so. A label `new` stands for one that was never seen before. */
#include "state.h"

typedef struct slot {
    VkDeviceMemory memory;
    VkBuffer buffer;
    VkImage image;
} slot;

static slot slots[8];

static slot *slot_at(const step *self, int place) {
    return &slots[amount_at(self, place) % (sizeof slots / sizeof *slots)];
}

static void label(const step *self, VkObjectType type, const void *handle) {
    word name = word_at(self, 1);
    rig_name(here()->rig, type, handle,
             strcmp(name.text, "new") == 0 ? unique_name("thing").text : name.text);
}

/* memory:SLOT,BYTES */
STEP(memory) {
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, amount_at(self, 1),
                                 0};
    CHECK(vkAllocateMemory(here()->rig->device, &info, NULL, &slot_at(self, 0)->memory));
}

STEP(free_memory) {
    vkFreeMemory(here()->rig->device, slot_at(self, 0)->memory, NULL);
}

/* buffer:SLOT,LABEL,BYTES[,SLOT OF MEMORY,OFFSET] */
STEP(buffer) {
    VkDevice device = here()->rig->device;
    VkBuffer *made = &slot_at(self, 0)->buffer;
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = amount_at(self, 2),
                               .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    CHECK(vkCreateBuffer(device, &info, NULL, made));
    if (*word_at(self, 3).text)
        CHECK(vkBindBufferMemory(device, *made, slot_at(self, 3)->memory, amount_at(self, 4)));
    label(self, VK_OBJECT_TYPE_BUFFER, *made);
}

STEP(drop_buffer) {
    vkDestroyBuffer(here()->rig->device, slot_at(self, 0)->buffer, NULL);
}

/* image:SLOT,LABEL,SIDE,MIPS,SLOT OF MEMORY,OFFSET. Its texels have 8 bytes. */
STEP(image) {
    VkDevice device = here()->rig->device;
    VkImage *made = &slot_at(self, 0)->image;
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = VK_FORMAT_R16G16B16A16_SFLOAT,
                              .extent = {amount_at(self, 2), amount_at(self, 2), 1},
                              .mipLevels = amount_at(self, 3),
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
    CHECK(vkCreateImage(device, &info, NULL, made));
    label(self, VK_OBJECT_TYPE_IMAGE, *made);
    CHECK(vkBindImageMemory(device, *made, slot_at(self, 4)->memory, amount_at(self, 5)));
}

STEP(drop_image) {
    vkDestroyImage(here()->rig->device, slot_at(self, 0)->image, NULL);
}
