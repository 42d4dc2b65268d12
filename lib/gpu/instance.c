/* Starting Vulkan, and describing its devices. */
#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "base/memory.h"
#include "base/room.h"
#include "base/threads.h"
#include "gpu/context.h"

bool gpu_check(VkResult result, const char *call, Error *err)
{
    switch (result) {
    case VK_SUCCESS:
    case VK_INCOMPLETE:
        return true;
    case VK_ERROR_DEVICE_LOST:
        return fail(err, "the device was lost in %s; run it again, or use another with -d", call);
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return fail(err, "out of memory in %s; use a smaller input or size, or another device",
                    call);
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return fail(err, "no Vulkan driver was found; install mesa-vulkan-drivers, or your GPU's");
    case VK_ERROR_LAYER_NOT_PRESENT:
        return fail(err, "IMPASTO_VALIDATE needs the validation layers; install "
                         "vulkan-validationlayers");
    default:
        return fail(err,
                    "%s failed with VkResult %d; update the driver, or use another device "
                    "with -d",
                    call, result);
    }
}

static VkBool32 on_report(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                          VkDebugUtilsMessageTypeFlagsEXT type,
                          const VkDebugUtilsMessengerCallbackDataEXT *data, void *trouble)
{
    (void)severity, (void)type;
    error_record(trouble, "%s", data->pMessage);
    return VK_FALSE;
}

uint32_t instance_queue_family(VkQueueFamilyProperties *family, VkPhysicalDevice physical)
{
    VkQueueFamilyProperties families[16];
    uint32_t count = COUNT_OF(families);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) {
            *family = families[i];
            return i;
        }
    }
    return UINT32_MAX;
}

static const char *missing_feature(VkPhysicalDevice physical,
                                   const VkPhysicalDeviceProperties *about)
{
    if (about->apiVersion < VK_API_VERSION_1_2)
        return "Vulkan 1.2";
    VkPhysicalDeviceVulkan12Features newer = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &newer};
    vkGetPhysicalDeviceFeatures2(physical, &all);
    if (!all.features.shaderInt64 || !newer.shaderBufferInt64Atomics)
        return "64-bit atomics";
    if (!newer.bufferDeviceAddress)
        return "buffer device addresses";
    if (!newer.scalarBlockLayout)
        return "scalar block layout";
    if (about->limits.maxComputeWorkGroupSize[0] < 256
        || about->limits.maxComputeWorkGroupInvocations < 256)
        return "workgroups of 256";
    VkQueueFamilyProperties family;
    return instance_queue_family(&family, physical) == UINT32_MAX ? "a compute queue" : NULL;
}

static DeviceType type_of(VkPhysicalDeviceType type)
{
    return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU     ? DEVICE_DISCRETE
           : type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU ? DEVICE_INTEGRATED
           : type == VK_PHYSICAL_DEVICE_TYPE_CPU            ? DEVICE_SOFTWARE
                                                            : DEVICE_VIRTUAL;
}

static void describe(Device *device, VkPhysicalDevice physical)
{
    VkPhysicalDeviceIDProperties id = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 about = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &id};
    vkGetPhysicalDeviceProperties2(physical, &about);
    *device = (Device){.type = type_of(about.properties.deviceType),
                       .lacks = missing_feature(physical, &about.properties)};
    snprintf(device->name, sizeof device->name, "%s", about.properties.deviceName);

    char *text = device->uuid;
    for (unsigned i = 0; i < VK_UUID_SIZE; i++)
        text += sprintf(text, i >= 4 && i <= 10 && i % 2 == 0 ? "-%02x" : "%02x", id.deviceUUID[i]);

    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    for (uint32_t i = 0; i < memory.memoryHeapCount; i++)
        if (memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            device->memory = GREATER(device->memory, memory.memoryHeaps[i].size);
}

#ifdef __SANITIZE_ADDRESS__
/* LeakSanitizer blames us for what an unloaded driver kept, so hold every library open. */
static int hold_open(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size, (void)unused;
    dlopen(library->dlpi_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    return 0;
}
#endif

bool instance_open(Instance *instance, Error *trouble)
{
    const size_t stacks = 2 * (size_t)threads_count() * threads_stack_size();
    if (!room_check(GPU_START_BYTES + stacks, " to start Vulkan", trouble))
        return false;
    /* Mesa's own chooser would reorder the devices, and complain where there is no display. */
    setenv("NODEVICE_SELECT", "1", 0);
    if (volkInitialize() != VK_SUCCESS)
        return fail(trouble, "Vulkan is not installed; install libvulkan1 and mesa-vulkan-drivers");

    const char *setting = getenv("IMPASTO_VALIDATE");
    const bool validate = setting && strcmp(setting, "1") == 0;
    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT
                           | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_report,
        .pUserData = trouble,
    };
    const VkInstanceCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pApplicationName = "Impasto",
                                                 .apiVersion = VK_API_VERSION_1_2},
        .enabledLayerCount = validate,
        .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = validate,
        .ppEnabledExtensionNames = (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME},
    };
    if (!GPU_CALL(trouble, vkCreateInstance, &create, NULL, &instance->handle))
        return false;
    volkLoadInstance(instance->handle);
#ifdef __SANITIZE_ADDRESS__
    dl_iterate_phdr(hold_open, NULL);
#endif
    if (validate
        && !GPU_CALL(trouble, vkCreateDebugUtilsMessengerEXT, instance->handle, &messenger, NULL,
                     &instance->messenger))
        return false;

    /* The loader calls it a failure when drivers are installed, but none has a device. */
    uint32_t count = DEVICE_LIMIT;
    const VkResult found = vkEnumeratePhysicalDevices(instance->handle, &count, instance->physical);
    if (found == VK_ERROR_INITIALIZATION_FAILED)
        count = 0;
    else if (!gpu_check(found, "vkEnumeratePhysicalDevices", trouble))
        return false;
    instance->list.count = (int)count;
    for (uint32_t i = 0; i < count; i++)
        describe(&instance->list.devices[i], instance->physical[i]);
    return true;
}

void instance_close(Instance *instance)
{
    if (instance->messenger)
        vkDestroyDebugUtilsMessengerEXT(instance->handle, instance->messenger, NULL);
    if (instance->handle)
        vkDestroyInstance(instance->handle, NULL);
}

bool gpu_list(DeviceList *list, Error *err)
{
    Instance instance = {0};
    const bool ok = instance_open(&instance, err);
    *list = instance.list;
    instance_close(&instance);
    return ok;
}
