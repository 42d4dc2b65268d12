/* Vulkan compute, as four nouns: a device, buffers, shaders and submissions.
 *
 * Commands are recorded in order, and each sees all that earlier ones wrote. Recording cannot
 * fail: trouble is kept, and the next gpu_submit() or gpu_wait() reports it. Keep each submission
 * well under a second, or a driver may give up on the device. Use a Gpu from one thread at a time.
 *
 * With IMPASTO_VALIDATE=1 in the environment, the validation layers run and any report of theirs
 * is a failure. */
#pragma once

#include "base/report.h"
#include "gpu/choice.h"
#include "gpu/shader.h"

enum { GPU_ARGUMENTS_LIMIT = 128 };

typedef struct Gpu Gpu;

typedef enum GpuMemory {
    GPU_LOCAL,    /* the device's own; `mapped` is set only if the host shares it */
    GPU_UPLOAD,   /* the host writes it through `mapped` */
    GPU_READBACK, /* the host reads it through `mapped`, after gpu_wait() */
} GpuMemory;

typedef struct GpuBuffer {
    uint64_t address; /* what shaders are given */
    size_t size;
    void *mapped;
    struct VkBuffer_T *handle;
    struct VkDeviceMemory_T *memory;
} GpuBuffer;

/* Names a submission; they count from 1, and waiting for 0 returns at once. */
typedef uint64_t GpuTicket;

/* Every Vulkan device, usable or not. */
bool gpu_list(DeviceList *list, Error *err);

/* Names the device in `report`, which is kept: if it wants stats, it gains the device time of
 * each shader. Call gpu_close() even after a failure. */
bool gpu_open(Gpu **gpu, const DeviceChoice *choice, Report *report, Error *err);

const Device *gpu_device(const Gpu *gpu);

/* Waits for the device, and frees every buffer that is left. Safe on NULL. */
void gpu_close(Gpu *gpu);

/* Makes a zeroed or earlier GpuBuffer hold at least `size` bytes. If it must grow, all work is
 * first finished, and the address and contents change. New contents are undefined. The name says
 * what it is for, in messages and debuggers. */
bool gpu_reserve(GpuBuffer *buffer, Gpu *gpu, size_t size, GpuMemory memory, const char *name,
                 Error *err);

/* Records a copy of host memory, which is free again on return. It may submit, and wait for
 * earlier work. Sizes and offsets here and below are multiples of 4. */
void gpu_write(Gpu *gpu, const GpuBuffer *to, size_t offset, const void *data, size_t size);

void gpu_fill(Gpu *gpu, const GpuBuffer *to, size_t offset, size_t size, uint32_t word);

void gpu_copy(Gpu *gpu, const GpuBuffer *to, size_t to_offset, const GpuBuffer *from,
              size_t from_offset, size_t size);

/* Compiles a shader now rather than at its first use, say while input is still on its way. */
void gpu_prepare(Gpu *gpu, const Shader *shader);

/* Records groups_for(groups) workgroups, with `size` bytes of push constants. */
void gpu_run(Gpu *gpu, const Shader *shader, const void *arguments, size_t size, size_t groups);

/* The same, with the Groups that the device finds at an offset in a buffer. */
void gpu_run_indirect(Gpu *gpu, const Shader *shader, const void *arguments, size_t size,
                      const GpuBuffer *groups, size_t offset);

/* Starts what was recorded, without waiting for it. `ticket` may be NULL. */
bool gpu_submit(GpuTicket *ticket, Gpu *gpu, Error *err);

/* Waits for that submission and all before it. */
bool gpu_wait(Gpu *gpu, GpuTicket ticket, Error *err);

/* Submits, and waits. */
bool gpu_finish(Gpu *gpu, Error *err);
