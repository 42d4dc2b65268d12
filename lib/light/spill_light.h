/* Portals and orbs, as they bear on the light about them. Shared by C and GLSL. */
#ifndef IMPASTO_SPILL_LIGHT_H
#define IMPASTO_SPILL_LIGHT_H

#include "base/shared.h"

STRUCT(Spill)
{
    vec3 at;
    float radius; /* of an orb; zero for a portal */
    vec3 across;  /* from a portal's middle to two of its sides */
    vec3 upwards;
    vec3 front; /* of unit length */
    vec3 radiance;
};
ASSERT_SIZE(Spill, 64);

#ifdef VULKAN
BUFFER_ALIGNED(Spills, Spill, 16);
#endif

STRUCT(SpillSet)
{
    ADDRESS(Spills) spills;
    uint count;
    uint spare;
    Spill first; /* a copy, which lavapipe reads for nothing: see reader.glsl */
};

#endif
