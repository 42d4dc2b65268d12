/* Buffers, each with an allocation of its own, and getting host memory into them. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "gpu/context.h"

enum { STAGING_BYTES = 4 << 20 };

enum {
    LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    MAPPABLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
};

/* Vulkan lists memory types so that the first with the wanted flags is the best. */
static uint32_t find_type(const Gpu *gpu, uint32_t allowed, VkMemoryPropertyFlags wanted)
{
    for (uint32_t i = 0; i < gpu->memory.memoryTypeCount; i++)
        if (allowed >> i & 1 && (gpu->memory.memoryTypes[i].propertyFlags & wanted) == wanted)
            return i;
    return UINT32_MAX;
}

static uint32_t choose_type(const Gpu *gpu, uint32_t allowed, GpuMemory memory)
{
    if (memory == GPU_LOCAL)
        return find_type(gpu, allowed, LOCAL);
    const uint32_t cached = find_type(gpu, allowed, MAPPABLE | CACHED);
    return cached != UINT32_MAX ? cached : find_type(gpu, allowed, MAPPABLE);
}

static void destroy(const Gpu *gpu, const GpuBuffer *buffer)
{
    vkDestroyBuffer(gpu->device, buffer->handle, NULL);
    vkFreeMemory(gpu->device, buffer->memory, NULL);
}

static size_t bytes_in_use(const Gpu *gpu)
{
    size_t bytes = 0;
    for (size_t i = 0; i < gpu->buffer_count; i++)
        bytes += gpu->buffers[i].size;
    return bytes;
}

static bool create(GpuBuffer *buffer, Gpu *gpu, GpuMemory memory, const char *name)
{
    Error *err = &gpu->trouble;
    if (buffer->size > gpu->allocation_limit)
        return fail(err,
                    "%.0f MB for %s passes the limit of %.0f MB on %s; use a smaller input or "
                    "size",
                    (double)buffer->size / 1e6, name, (double)gpu->allocation_limit / 1e6,
                    gpu->info->name);
    const VkBufferCreateInfo about = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = buffer->size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT
                 | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT
                 | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    if (!GPU_CALL(err, vkCreateBuffer, gpu->device, &about, NULL, &buffer->handle))
        return false;
    gpu_name(gpu, VK_OBJECT_TYPE_BUFFER, buffer->handle, name);

    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, buffer->handle, &needs);
    const VkMemoryAllocateInfo allocate = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = &(VkMemoryAllocateFlagsInfo){.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT},
        .allocationSize = needs.size,
        .memoryTypeIndex = choose_type(gpu, needs.memoryTypeBits, memory),
    };
    if (vkAllocateMemory(gpu->device, &allocate, NULL, &buffer->memory) != VK_SUCCESS)
        return fail(err,
                    "out of memory on %s: %.0f MB more was needed for %s, with %.0f MB in use; use "
                    "a smaller input or size",
                    gpu->info->name, ceil((double)buffer->size / 1e6), name,
                    (double)bytes_in_use(gpu) / 1e6);
    if (!GPU_CALL(err, vkBindBufferMemory, gpu->device, buffer->handle, buffer->memory, 0))
        return false;

    const VkBufferDeviceAddressInfo address = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer->handle};
    buffer->address = vkGetBufferDeviceAddress(gpu->device, &address);
    const VkMemoryPropertyFlags flags =
        gpu->memory.memoryTypes[allocate.memoryTypeIndex].propertyFlags;
    const VkMemoryPropertyFlags to_map = memory == GPU_LOCAL ? MAPPABLE | CACHED : MAPPABLE;
    if ((flags & to_map) != to_map)
        return true;
    if (!GPU_CALL(err, vkMapMemory, gpu->device, buffer->memory, 0, VK_WHOLE_SIZE, 0,
                  &buffer->mapped))
        return false;
    if (gpu->info->type == DEVICE_SOFTWARE)
        memory_prefer_huge_pages(buffer->mapped, buffer->size);
    return true;
}

bool gpu_reserve(GpuBuffer *buffer, Gpu *gpu, size_t size, GpuMemory memory, const char *name,
                 Error *err)
{
    if (buffer->handle && size <= buffer->size)
        return true;

    size_t slot = 0;
    while (slot < gpu->buffer_count && gpu->buffers[slot].handle != buffer->handle)
        slot++;
    if (!RESERVE(gpu->buffers, gpu->buffer_capacity, slot + 1, err))
        return false;
    if (buffer->handle) {
        if (!gpu_finish(gpu, err))
            return false;
        destroy(gpu, buffer);
        gpu->buffers[slot].size = 0;
        /* What grew once will grow again. */
        size = GREATER(size, LESSER(size + size / 4, gpu->allocation_limit / 2));
    }
    *buffer = (GpuBuffer){.size = DIVIDE_UP(GREATER(size, 1), 16) * 16};
    create(buffer, gpu, memory, name);
    gpu->buffers[slot] = *buffer;
    gpu->buffer_count = GREATER(gpu->buffer_count, slot + 1);
    return gpu_is_well(gpu, err);
}

void buffers_destroy(Gpu *gpu)
{
    for (size_t i = 0; i < gpu->buffer_count; i++)
        destroy(gpu, &gpu->buffers[i]);
    free(gpu->buffers);
}

void buffer_write_large(Gpu *gpu, const GpuBuffer *to, size_t offset, const void *data, size_t size)
{
    Error *err = &gpu->trouble;
    if (to->mapped) {
        if (gpu_finish(gpu, err))
            memcpy((char *)to->mapped + offset, data, size);
        return;
    }
    for (size_t done = 0; done < size; done += STAGING_BYTES) {
        const size_t piece = LESSER(size - done, STAGING_BYTES);
        const int turn = gpu->next_staging = (gpu->next_staging + 1) % GPU_STAGINGS;
        GpuBuffer *staging = &gpu->staging[turn];
        if (!gpu_reserve(staging, gpu, STAGING_BYTES, GPU_UPLOAD, "uploads", err)
            || !gpu_wait(gpu, gpu->staged[turn], err))
            return;
        memcpy(staging->mapped, (const char *)data + done, piece);
        gpu_copy(gpu, to, offset + done, staging, 0, piece);
        gpu_submit(&gpu->staged[turn], gpu, err);
    }
}
