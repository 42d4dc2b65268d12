/* Stands in for libvulkan.so.1. It passes every call to the loader at $REAL_VULKAN, but for the
 * fault that $VULKAN_FAULT names: "lost", "feature" or "memory". */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

static PFN_vkGetPhysicalDeviceFeatures2 real_features;

static VkResult lose_device(VkQueue queue, uint32_t count, const VkSubmitInfo *work, VkFence fence)
{
    (void)queue, (void)count, (void)work, (void)fence;
    return VK_ERROR_DEVICE_LOST;
}

static void hide_feature(VkPhysicalDevice device, VkPhysicalDeviceFeatures2 *features)
{
    real_features(device, features);
    features->features.shaderInt64 = VK_FALSE;
}

static VkResult deny_memory(VkDevice device, const VkMemoryAllocateInfo *request,
                            const VkAllocationCallbacks *callbacks, VkDeviceMemory *memory)
{
    (void)device, (void)request, (void)callbacks;
    *memory = VK_NULL_HANDLE;
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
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

    if (is_faulty(pName, "lost", "vkQueueSubmit"))
        return (PFN_vkVoidFunction)lose_device;
    if (is_faulty(pName, "memory", "vkAllocateMemory"))
        return (PFN_vkVoidFunction)deny_memory;
    if (is_faulty(pName, "feature", "vkGetPhysicalDeviceFeatures2")) {
        real_features = (PFN_vkGetPhysicalDeviceFeatures2)find(instance, pName);
        return (PFN_vkVoidFunction)hide_feature;
    }
    return find(instance, pName);
}
