/* Where each probe looks from, and what it may light. One that lies in a solid, or all but touches
 * one, steps out to the nearest open space. It is then fenced in by the planes of the surfaces
 * about it, so that it lights nothing behind them. */
#pragma once

#include "bake/shell.h"

typedef enum Setting {
    SETTING_NEAR, /* a surface, which it may light */
    SETTING_OPEN,
    SETTING_BURIED,
} Setting;

typedef struct Site {
    vec3 moved; /* from its place in the lattice, in spacings */
    Setting setting;
} Site;

/* For each probe of a grid: `sites` and the fences of `probes`, which both begin at its first. */
bool sites_choose(Site *sites, LightProbe *probes, const ProbeGrid *grid, const Shell *shell,
                  float ground, Error *err);

/* A probe's place in the lattice, in spacings. */
vec3 site_place(const ProbeGrid *grid, size_t index);

size_t site_count(const ProbeGrid *grid);
