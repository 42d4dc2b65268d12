#include "gpu/choice.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

bool device_parse(DeviceChoice *choice, const char *text, Error *err)
{
    static const char *const words[] = {
        [DEVICE_AUTO] = "auto", [DEVICE_CPU] = "cpu", [DEVICE_GPU] = "gpu", [DEVICE_LIST] = "list"};
    *choice = (DeviceChoice){0};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (words[i] && strcasecmp(text, words[i]) == 0) {
            choice->rule = (DeviceRule)i;
            return true;
        }
    }

    /* nvidia-smi and Slurm put "GPU-" before a UUID. */
    const char *id = strncasecmp(text, "GPU-", 4) == 0 ? text + 4 : text;
    const size_t size = strlen(id);
    if (id == text && size > 0 && size < 4 && strspn(id, "0123456789") == size) {
        choice->rule = DEVICE_BY_INDEX;
        choice->index = (int)strtol(id, NULL, 10);
    } else if (size == DEVICE_UUID_TEXT - 1 && strspn(id, "0123456789abcdefABCDEF-") == size) {
        choice->rule = DEVICE_BY_UUID;
        memcpy(choice->uuid, id, DEVICE_UUID_TEXT);
    } else {
        return fail(err, "'%s' is no device; give auto, cpu, gpu, list, a number or a UUID", text);
    }
    return true;
}

static bool matches(const Device *device, int index, const DeviceChoice *choice)
{
    switch (choice->rule) {
    case DEVICE_CPU:
        return device->type == DEVICE_SOFTWARE;
    case DEVICE_GPU:
        return device->type != DEVICE_SOFTWARE;
    case DEVICE_BY_INDEX:
        return index == choice->index;
    case DEVICE_BY_UUID:
        return strcasecmp(device->uuid, choice->uuid) == 0;
    default:
        return true;
    }
}

static bool is_better(const Device *a, const Device *b)
{
    if (!a->lacks != !b->lacks)
        return !a->lacks;
    return a->type != b->type ? a->type > b->type : a->memory > b->memory;
}

bool device_choose(int *index, const DeviceList *list, const DeviceChoice *choice, Error *err)
{
    const Device *best = NULL;
    for (int i = 0; i < list->count; i++) {
        const Device *device = &list->devices[i];
        if (matches(device, i, choice) && (!best || is_better(device, best))) {
            best = device;
            *index = i;
        }
    }
    if (best)
        return !best->lacks
               || fail(err,
                       "%s lacks %s; update its driver, or install mesa-vulkan-drivers and "
                       "use -d cpu",
                       best->name, best->lacks);
    if (choice->rule == DEVICE_GPU)
        return fail(err, "no GPU has a Vulkan driver here; install one, or use -d cpu");
    if (choice->rule == DEVICE_AUTO || choice->rule == DEVICE_CPU)
        return fail(err, "no Vulkan driver for the CPU was found; install mesa-vulkan-drivers");
    return fail(err, "there is no such device; see them with -d list");
}
