/* Stands in for libvulkan.so.1. It passes every call to the loader at $REAL_VULKAN, but for the
 * fault that $VULKAN_FAULT names: "lost" in a submission, "hung" in a wait, "feature" or "memory".
 * The first $FAULT_DELAY such calls go well. "tally" is no fault: it prints how many shaders each
 * submission runs. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

static PFN_vkQueueSubmit real_submit;
static PFN_vkWaitForFences real_wait;
static PFN_vkGetPhysicalDeviceFeatures2 real_features;
static PFN_vkAllocateMemory real_allocate;
static PFN_vkCmdBindPipeline real_bind;
static unsigned shaders;

static bool is_due(void)
{
    static long calls;
    const char *delay = getenv("FAULT_DELAY");
    return !delay || calls++ >= strtol(delay, NULL, 10);
}

static VkResult lose_device(VkQueue queue, uint32_t count, const VkSubmitInfo *work, VkFence fence)
{
    return is_due() ? VK_ERROR_DEVICE_LOST : real_submit(queue, count, work, fence);
}

static VkResult hang_device(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                            uint64_t patience)
{
    return is_due() ? VK_ERROR_DEVICE_LOST : real_wait(device, count, fences, all, patience);
}

static void hide_feature(VkPhysicalDevice device, VkPhysicalDeviceFeatures2 *features)
{
    real_features(device, features);
    features->features.shaderInt64 = VK_FALSE;
}

static VkResult deny_memory(VkDevice device, const VkMemoryAllocateInfo *request,
                            const VkAllocationCallbacks *callbacks, VkDeviceMemory *memory)
{
    *memory = VK_NULL_HANDLE;
    return is_due() ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                    : real_allocate(device, request, callbacks, memory);
}

static void count_shader(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline)
{
    shaders++;
    real_bind(commands, point, pipeline);
}

static VkResult print_tally(VkQueue queue, uint32_t count, const VkSubmitInfo *work, VkFence fence)
{
    fprintf(stderr, "%u\n", shaders);
    shaders = 0;
    return real_submit(queue, count, work, fence);
}

static bool is_faulty(const char *name, const char *fault, const char *function)
{
    const char *wanted = getenv("VULKAN_FAULT");
    return wanted && strcmp(wanted, fault) == 0 && strcmp(name, function) == 0;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *pName)
{
    PFN_vkGetInstanceProcAddr find = NULL;
    void *symbol = dlsym(dlopen(getenv("REAL_VULKAN"), RTLD_NOW), "vkGetInstanceProcAddr");
    memcpy(&find, &symbol, sizeof find);

    const PFN_vkVoidFunction real = find(instance, pName);
    const struct {
        const char *fault, *function;
        PFN_vkVoidFunction mock;
        void *real;
    } mocks[] = {
        {"lost", "vkQueueSubmit", (PFN_vkVoidFunction)lose_device, &real_submit},
        {"hung", "vkWaitForFences", (PFN_vkVoidFunction)hang_device, &real_wait},
        {"feature", "vkGetPhysicalDeviceFeatures2", (PFN_vkVoidFunction)hide_feature,
         &real_features},
        {"memory", "vkAllocateMemory", (PFN_vkVoidFunction)deny_memory, &real_allocate},
        {"tally", "vkCmdBindPipeline", (PFN_vkVoidFunction)count_shader, &real_bind},
        {"tally", "vkQueueSubmit", (PFN_vkVoidFunction)print_tally, &real_submit},
    };
    for (size_t i = 0; i < sizeof mocks / sizeof *mocks; i++) {
        if (is_faulty(pName, mocks[i].fault, mocks[i].function)) {
            memcpy(mocks[i].real, &real, sizeof real);
            return mocks[i].mock;
        }
    }
    return real;
}
