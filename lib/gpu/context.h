/* The inside of a Gpu. Private to this folder. */
#pragma once

#include <volk.h>

#include "gpu/gpu.h"

enum {
    GPU_BATCHES = 16,        /* submissions in flight: enough that two pictures can be */
    GPU_STAGINGS = 8,        /* pieces of an upload in flight: enough for a picture */
    GPU_UNSETTLED_LIMIT = 8, /* writes and fills that may run side by side */
    GPU_TIMED_LIMIT = 2048,  /* dispatches in one submission, when they are timed */
    GPU_SHADER_LIMIT = 256,

    /* Host memory, without which lavapipe 22.3 goes missing or crashes. */
    GPU_START_BYTES = 256 << 20,
    GPU_COMPILE_BYTES = 64 << 20, /* it compiles a shader as it first runs it */
};

/* Vulkan itself, and the devices that it found. */
typedef struct Instance {
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical[DEVICE_LIMIT];
    DeviceList list;
} Instance;

/* One submission's commands. */
typedef struct Batch {
    VkCommandBuffer commands;
    VkFence fence;
    VkQueryPool timestamps;
    const char *timed[GPU_TIMED_LIMIT]; /* the pass between each pair of timestamps */
    uint32_t timed_count;
    VkBuffer unsettled[GPU_UNSETTLED_LIMIT]; /* written by the host's data since the last barrier */
    uint32_t unsettled_count;
} Batch;

typedef struct Pipeline {
    Shader shader;
    VkPipeline handle;
} Pipeline;

struct Gpu {
    Instance instance;
    const Device *info;
    Report *report;
    Error trouble; /* the first failure; nothing is recorded after it */

    VkDevice device;
    VkQueue queue;
    VkPhysicalDeviceMemoryProperties memory;
    uint64_t allocation_limit;
    uint32_t lanes; /* invocations that the device runs in step */
    double tick;    /* milliseconds in a step of a timestamp; zero if passes are not timed */

    VkPipelineLayout layout;
    Pipeline pipelines[GPU_SHADER_LIMIT];
    int pipeline_count;

    GpuBuffer *buffers; /* copies of all that are alive */
    size_t buffer_count, buffer_capacity;
    GpuBuffer staging[GPU_STAGINGS];
    GpuTicket staged[GPU_STAGINGS]; /* the submission that reads each */
    int next_staging;

    VkCommandPool pool;
    Batch batches[GPU_BATCHES];
    GpuTicket submitted, finished;
    bool recording;
};

/* Whether the result is a success. If not, the message names the call. */
bool gpu_check(VkResult result, const char *call, Error *err);

#define GPU_CALL(err, function, ...) gpu_check(function(__VA_ARGS__), #function, err)

/* Passes on the Gpu's trouble, if it has any. */
bool gpu_is_well(const Gpu *gpu, Error *err);

/* Validation reports go to `trouble`, which is kept. */
bool instance_open(Instance *instance, Error *trouble);
void instance_close(Instance *instance);

/* The first queue family that can compute, or UINT32_MAX. */
uint32_t instance_queue_family(VkQueueFamilyProperties *family, VkPhysicalDevice physical);

/* Gives an object a name that validation reports and debuggers show. */
void gpu_name(const Gpu *gpu, VkObjectType type, const void *handle, const char *name);

bool batches_create(Gpu *gpu, uint32_t family);
void batches_destroy(Gpu *gpu);
void buffers_destroy(Gpu *gpu);

/* gpu_write() for more than fits in a command. */
void buffer_write_large(Gpu *gpu, const GpuBuffer *to, size_t offset, const void *data,
                        size_t size);

/* Null after a failure. */
VkPipeline pipeline_for(Gpu *gpu, const Shader *shader);
