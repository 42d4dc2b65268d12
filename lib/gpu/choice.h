/* Which device to use: what the user asked for, what there is, and the rule between them. */
#pragma once

#include <stdint.h>

#include "base/error.h"

enum { DEVICE_LIMIT = 64, DEVICE_UUID_TEXT = 37 };

typedef enum DeviceRule {
    DEVICE_AUTO,
    DEVICE_CPU,
    DEVICE_GPU,
    DEVICE_BY_INDEX,
    DEVICE_BY_UUID,
    DEVICE_LIST, /* not a choice: the user wants to see them */
} DeviceRule;

/* Zeroed, it is `auto`. */
typedef struct DeviceChoice {
    DeviceRule rule;
    int index;
    char uuid[DEVICE_UUID_TEXT];
} DeviceChoice;

/* From the slowest to the fastest. */
typedef enum DeviceType {
    DEVICE_SOFTWARE,
    DEVICE_VIRTUAL,
    DEVICE_INTEGRATED,
    DEVICE_DISCRETE
} DeviceType;

typedef struct Device {
    char name[256];
    char uuid[DEVICE_UUID_TEXT];
    DeviceType type;
    uint64_t memory;   /* bytes in its largest local heap */
    const char *lacks; /* a feature that the shaders need; NULL if the device is usable */
} Device;

typedef struct DeviceList {
    int count;
    Device devices[DEVICE_LIMIT];
} DeviceList;

/* Reads auto, cpu, gpu, list, an index or a UUID. */
bool device_parse(DeviceChoice *choice, const char *text, Error *err);

/* Finds the usable device that the choice means. `auto` takes any GPU over software. */
bool device_choose(int *index, const DeviceList *list, const DeviceChoice *choice, Error *err);
