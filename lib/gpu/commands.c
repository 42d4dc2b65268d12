/* Recording, submitting and timing commands. */
#include <assert.h>

#include "base/room.h"
#include "gpu/context.h"
#include "gpu/groups.h"

enum { INLINE_WRITE_LIMIT = 65536 }; /* of vkCmdUpdateBuffer */

bool batches_create(Gpu *gpu, uint32_t family)
{
    Error *err = &gpu->trouble;
    const VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = family,
    };
    if (!GPU_CALL(err, vkCreateCommandPool, gpu->device, &pool, NULL, &gpu->pool))
        return false;

    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = gpu->pool,
        .commandBufferCount = 1,
    };
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkQueryPoolCreateInfo queries = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = GPU_TIMED_LIMIT + 1,
    };
    for (Batch *batch = gpu->batches; batch < gpu->batches + GPU_BATCHES; batch++)
        if (!GPU_CALL(err, vkAllocateCommandBuffers, gpu->device, &commands, &batch->commands)
            || !GPU_CALL(err, vkCreateFence, gpu->device, &fence, NULL, &batch->fence)
            || (gpu->tick > 0
                && !GPU_CALL(err, vkCreateQueryPool, gpu->device, &queries, NULL,
                             &batch->timestamps)))
            return false;
    return true;
}

void batches_destroy(Gpu *gpu)
{
    for (const Batch *batch = gpu->batches; batch < gpu->batches + GPU_BATCHES; batch++) {
        vkDestroyFence(gpu->device, batch->fence, NULL);
        vkDestroyQueryPool(gpu->device, batch->timestamps, NULL);
    }
    vkDestroyCommandPool(gpu->device, gpu->pool, NULL);
}

static Batch *batch_of(Gpu *gpu, GpuTicket ticket)
{
    return &gpu->batches[ticket % GPU_BATCHES];
}

/* The batch that is being recorded; NULL after a failure. */
static Batch *record(Gpu *gpu)
{
    const GpuTicket ticket = gpu->submitted + 1;
    Batch *batch = batch_of(gpu, ticket);
    if (gpu->trouble.failed)
        return NULL;
    if (gpu->recording)
        return batch;

    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!gpu_wait(gpu, ticket > GPU_BATCHES ? ticket - GPU_BATCHES : 0, &gpu->trouble)
        || !GPU_CALL(&gpu->trouble, vkBeginCommandBuffer, batch->commands, &begin))
        return NULL;
    batch->timed_count = 0;
    if (batch->timestamps) {
        vkCmdResetQueryPool(batch->commands, batch->timestamps, 0, GPU_TIMED_LIMIT + 1);
        vkCmdWriteTimestamp(batch->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, batch->timestamps,
                            0);
    }
    gpu->recording = true;
    return batch;
}

/* Follows a command: later commands and the host wait for it, and its time goes to `pass`. */
static void conclude(Batch *batch, const char *pass)
{
    const VkPipelineStageFlags work = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT
                                      | VK_PIPELINE_STAGE_TRANSFER_BIT
                                      | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
    const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
    };
    vkCmdPipelineBarrier(batch->commands, work, work, 0, 1, &barrier, 0, NULL, 0, NULL);
    if (batch->timestamps) {
        batch->timed[batch->timed_count++] = pass;
        vkCmdWriteTimestamp(batch->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, batch->timestamps,
                            batch->timed_count);
    }
}

static void settle(Batch *batch)
{
    if (batch->unsettled_count > 0)
        conclude(batch, "transfer");
    batch->unsettled_count = 0;
}

/* record(), with room to time a command and the writes before it. */
static Batch *record_timed(Gpu *gpu)
{
    if (gpu->recording && batch_of(gpu, gpu->submitted + 1)->timed_count + 3 > GPU_TIMED_LIMIT)
        gpu_submit(NULL, gpu, &gpu->trouble);
    return record(gpu);
}

/* For a command that reads what earlier ones wrote. */
static Batch *record_in_turn(Gpu *gpu)
{
    Batch *batch = record_timed(gpu);
    if (batch)
        settle(batch);
    return batch;
}

/* Writes and fills of different buffers need not wait for one another. */
static Batch *record_write(Gpu *gpu, const GpuBuffer *to)
{
    Batch *batch = record_timed(gpu);
    if (!batch)
        return NULL;
    bool waits = batch->unsettled_count == GPU_UNSETTLED_LIMIT;
    for (uint32_t i = 0; i < batch->unsettled_count; i++)
        waits |= batch->unsettled[i] == to->handle;
    if (waits)
        settle(batch);
    batch->unsettled[batch->unsettled_count++] = to->handle;
    return batch;
}

void gpu_write(Gpu *gpu, const GpuBuffer *to, size_t offset, const void *data, size_t size)
{
    if (size > INLINE_WRITE_LIMIT) {
        buffer_write_large(gpu, to, offset, data, size);
        return;
    }
    Batch *batch = size ? record_write(gpu, to) : NULL;
    if (batch)
        vkCmdUpdateBuffer(batch->commands, to->handle, offset, size, data);
}

void gpu_fill(Gpu *gpu, const GpuBuffer *to, size_t offset, size_t size, uint32_t word)
{
    Batch *batch = size ? record_write(gpu, to) : NULL;
    if (batch)
        vkCmdFillBuffer(batch->commands, to->handle, offset, size, word);
}

void gpu_copy(Gpu *gpu, const GpuBuffer *to, size_t to_offset, const GpuBuffer *from,
              size_t from_offset, size_t size)
{
    Batch *batch = size ? record_in_turn(gpu) : NULL;
    if (batch) {
        const VkBufferCopy region = {
            .srcOffset = from_offset, .dstOffset = to_offset, .size = size};
        vkCmdCopyBuffer(batch->commands, from->handle, to->handle, 1, &region);
        conclude(batch, "transfer");
    }
}

static Batch *bind(Gpu *gpu, const Shader *shader, const void *arguments, size_t size)
{
    assert(size <= GPU_ARGUMENTS_LIMIT);
    VkPipeline pipeline = pipeline_for(gpu, shader);
    Batch *batch = record_in_turn(gpu);
    if (batch) {
        vkCmdBindPipeline(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        vkCmdPushConstants(batch->commands, gpu->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           (uint32_t)size, arguments);
    }
    return batch;
}

void gpu_run(Gpu *gpu, const Shader *shader, const void *arguments, size_t size, size_t groups)
{
    Batch *batch = groups ? bind(gpu, shader, arguments, size) : NULL;
    if (batch) {
        const Groups rows = groups_for((uint32_t)groups);
        vkCmdDispatch(batch->commands, rows.x, rows.y, rows.z);
        conclude(batch, shader->name);
    }
}

void gpu_run_indirect(Gpu *gpu, const Shader *shader, const void *arguments, size_t size,
                      const GpuBuffer *groups, size_t offset)
{
    Batch *batch = bind(gpu, shader, arguments, size);
    if (batch) {
        vkCmdDispatchIndirect(batch->commands, groups->handle, offset);
        conclude(batch, shader->name);
    }
}

bool gpu_submit(GpuTicket *ticket, Gpu *gpu, Error *err)
{
    if (gpu->recording && !gpu->trouble.failed) {
        Batch *batch = batch_of(gpu, gpu->submitted + 1);
        settle(batch);
        const VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                         .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                         .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
        const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                     .commandBufferCount = 1,
                                     .pCommandBuffers = &batch->commands};
        vkCmdPipelineBarrier(batch->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
        gpu->recording = false;
        if (GPU_CALL(&gpu->trouble, vkEndCommandBuffer, batch->commands)
            && room_check(GPU_COMPILE_BYTES, " for the Vulkan driver", &gpu->trouble)
            && GPU_CALL(&gpu->trouble, vkQueueSubmit, gpu->queue, 1, &submit, batch->fence))
            gpu->submitted++;
    }
    if (ticket)
        *ticket = gpu->submitted;
    return gpu_is_well(gpu, err);
}

static void collect_times(Gpu *gpu, const Batch *batch)
{
    uint64_t ticks[GPU_TIMED_LIMIT + 1];
    if (GPU_CALL(&gpu->trouble, vkGetQueryPoolResults, gpu->device, batch->timestamps, 0,
                 batch->timed_count + 1, sizeof ticks, ticks, sizeof *ticks,
                 VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT))
        for (uint32_t i = 0; i < batch->timed_count; i++)
            report_time(gpu->report, batch->timed[i],
                        (double)(ticks[i + 1] - ticks[i]) * gpu->tick);
}

bool gpu_wait(Gpu *gpu, GpuTicket ticket, Error *err)
{
    while (gpu->finished < ticket && !gpu->trouble.failed) {
        const Batch *batch = batch_of(gpu, ++gpu->finished);
        if (GPU_CALL(&gpu->trouble, vkWaitForFences, gpu->device, 1, &batch->fence, VK_TRUE,
                     UINT64_MAX)
            && GPU_CALL(&gpu->trouble, vkResetFences, gpu->device, 1, &batch->fence)
            && batch->timestamps)
            collect_times(gpu, batch);
    }
    return gpu_is_well(gpu, err);
}

bool gpu_finish(Gpu *gpu, Error *err)
{
    GpuTicket ticket = 0;
    return gpu_submit(&ticket, gpu, err) && gpu_wait(gpu, ticket, err);
}
