/* What the steps of a bake share. Private to this folder. */
#pragma once

#include "bake/siting.h"
#include "light/lights.h"

typedef struct Oven {
    Gpu *gpu;
    Report *report;
    World world;                /* of the instances that never change */
    Stage stage;                /* at the first frame; it is borrowed */
    const World *const *worlds; /* all in the table, whole, at that frame */
    Baked baked;

    /* One for each chart, and after them one for the whole world, unless the last holds it. */
    Shell shells[CHART_LIMIT + 1];
    uint32_t shell_count;
    Beacon beacons[BEACON_LIMIT];
    uint32_t beacon_count;

    /* For each probe. */
    Site *sites;
    LightProbe *probes;
    Harmonics *light;
} Oven;

/* How many invocations of a slice of rays one submission may hold. */
static inline size_t oven_batch(const Oven *oven)
{
    const DeviceType type = gpu_device(oven->gpu)->type;
    return type == DEVICE_DISCRETE ? 1 << 19 : type == DEVICE_INTEGRATED ? 1 << 16 : 1 << 13;
}

/* Records and submits a pass over a shell's surfels. */
bool oven_run(const Oven *oven, const Shader *shader, const Shell *shell, SurfelArguments arguments,
              Error *err);

/* Finds `light` from the shells and sites, and buries the probes that turn out to lie in solids. */
bool oven_light(Oven *oven, Error *err);

/* Smooths the noise out of what rays in all directions have found. */
bool oven_smooth(const Oven *oven, Harmonics *light, Error *err);

/* Compresses `light` and the probes' fences into `baked`. */
bool oven_pack(Oven *oven, Error *err);

/* Adds to `baked` the occlusion of each model that `scene` shows. */
bool oven_occlude(Oven *oven, Scene *scene, Error *err);
