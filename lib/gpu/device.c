/* Opening and closing a device, and compiling shaders for it. */
#include <assert.h>

#include "base/memory.h"
#include "gpu/context.h"

bool gpu_is_well(const Gpu *gpu, Error *err)
{
    return !gpu->trouble.failed || fail(err, "%s", gpu->trouble.message);
}

void gpu_name(const Gpu *gpu, VkObjectType type, const void *handle, const char *name)
{
    const VkDebugUtilsObjectNameInfoEXT naming = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = type,
        .objectHandle = (uint64_t)handle,
        .pObjectName = name,
    };
    if (gpu->instance.messenger)
        vkSetDebugUtilsObjectNameEXT(gpu->device, &naming);
}

static void read_limits(Gpu *gpu, VkPhysicalDevice physical, const VkQueueFamilyProperties *family)
{
    VkPhysicalDeviceVulkan11Properties more = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
    VkPhysicalDeviceProperties2 about = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &more};
    vkGetPhysicalDeviceProperties2(physical, &about);
    vkGetPhysicalDeviceMemoryProperties(physical, &gpu->memory);
    gpu->allocation_limit = more.maxMemoryAllocationSize;
    gpu->lanes = LESSER(GREATER(more.subgroupSize, 8), 64);
    if (gpu->report->wants_stats && family->timestampValidBits > 0)
        gpu->tick = about.properties.limits.timestampPeriod / 1e6;
}

static bool create_device(Gpu *gpu, VkPhysicalDevice physical)
{
    VkQueueFamilyProperties about_family;
    const uint32_t family = instance_queue_family(&about_family, physical);
    read_limits(gpu, physical, &about_family);

    const VkPhysicalDeviceVulkan12Features features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .shaderBufferInt64Atomics = VK_TRUE,
        .scalarBlockLayout = VK_TRUE,
        .bufferDeviceAddress = VK_TRUE,
    };
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    const VkDeviceCreateInfo device = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.shaderInt64 = VK_TRUE},
    };
    if (!GPU_CALL(&gpu->trouble, vkCreateDevice, physical, &device, NULL, &gpu->device))
        return false;
    vkGetDeviceQueue(gpu->device, family, 0, &gpu->queue);

    const VkPushConstantRange arguments = {VK_SHADER_STAGE_COMPUTE_BIT, 0, GPU_ARGUMENTS_LIMIT};
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &arguments,
    };
    return GPU_CALL(&gpu->trouble, vkCreatePipelineLayout, gpu->device, &layout, NULL, &gpu->layout)
           && batches_create(gpu, family);
}

bool gpu_open(Gpu **gpu, const DeviceChoice *choice, Report *report, Error *err)
{
    double since = report_now();
    Gpu *made = *gpu = memory_zeroed(1, sizeof *made, err);
    if (!made)
        return false;
    made->report = report;

    int index = 0;
    if (instance_open(&made->instance, &made->trouble)
        && device_choose(&index, &made->instance.list, choice, &made->trouble)
        && create_device(made, made->instance.physical[index])) {
        made->info = &made->instance.list.devices[index];
        snprintf(report->device, sizeof report->device, "%s", made->info->name);
        report_lap(report, "start_vulkan", &since);
    }
    return gpu_is_well(made, err);
}

const Device *gpu_device(const Gpu *gpu)
{
    return gpu->info;
}

void gpu_close(Gpu *gpu)
{
    if (!gpu)
        return;
    if (gpu->device) {
        vkDeviceWaitIdle(gpu->device);
        batches_destroy(gpu);
        buffers_destroy(gpu);
        for (int i = 0; i < gpu->pipeline_count; i++)
            vkDestroyPipeline(gpu->device, gpu->pipelines[i].handle, NULL);
        vkDestroyPipelineLayout(gpu->device, gpu->layout, NULL);
        vkDestroyDevice(gpu->device, NULL);
    }
    instance_close(&gpu->instance);
    free(gpu);
}

static VkPipeline compile(Gpu *gpu, const Shader *shader)
{
    const VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = shader->size,
        .pCode = shader->code,
    };
    /* LANES, ON_CPU and FEATURES of prelude.glsl and groups.h. */
    const uint32_t values[] = {gpu->lanes, gpu->info->type == DEVICE_SOFTWARE, shader->features};
    const VkSpecializationMapEntry places[] = {{0, 0, sizeof *values},
                                               {1, sizeof *values, sizeof *values},
                                               {2, 2 * sizeof *values, sizeof *values}};
    const VkSpecializationInfo constants = {COUNT_OF(places), places, sizeof values, values};
    VkComputePipelineCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main",
                  .pSpecializationInfo = &constants},
        .layout = gpu->layout,
    };
    VkPipeline pipeline = VK_NULL_HANDLE;
    if (GPU_CALL(&gpu->trouble, vkCreateShaderModule, gpu->device, &module, NULL,
                 &create.stage.module)) {
        if (GPU_CALL(&gpu->trouble, vkCreateComputePipelines, gpu->device, VK_NULL_HANDLE, 1,
                     &create, NULL, &pipeline))
            gpu_name(gpu, VK_OBJECT_TYPE_PIPELINE, pipeline, shader->name);
        vkDestroyShaderModule(gpu->device, create.stage.module, NULL);
    }
    return pipeline;
}

VkPipeline pipeline_for(Gpu *gpu, const Shader *shader)
{
    for (int i = 0; i < gpu->pipeline_count; i++)
        if (gpu->pipelines[i].shader.code == shader->code
            && gpu->pipelines[i].shader.features == shader->features)
            return gpu->pipelines[i].handle;

    assert(gpu->pipeline_count < GPU_SHADER_LIMIT);
    double since = report_now();
    VkPipeline pipeline = compile(gpu, shader);
    gpu->pipelines[gpu->pipeline_count++] = (Pipeline){*shader, pipeline};
    report_lap(gpu->report, "compile", &since);
    return pipeline;
}

void gpu_prepare(Gpu *gpu, const Shader *shader)
{
    pipeline_for(gpu, shader);
}
