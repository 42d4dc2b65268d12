/* A scene's baked light, decoded on the device. */
#pragma once

#include "light/probe_light.h"
#include "view/world.h"

/* Starts zeroed. */
typedef struct Probes {
    GpuBuffer lattices, probes;
    ProbeSet set;
} Probes;

/* Sends the scene's bake the first time, if it has one, and brings `set` up to date. */
bool probes_set(Probes *probes, const World *world, const Stage *stage, Error *err);

/* Sends any bake's charts, with a probe for each place in them. */
bool probes_send(Probes *probes, const World *world, const Baked *baked, const LightProbe *all,
                 Error *err);

ProbeGrid probes_lattice(const World *world, const Baked *baked, uint32_t chart);
