/* What the shaders of portals and orbs are given, in world space. Shared by C and GLSL. */
#ifndef IMPASTO_EFFECT_SHAPES_H
#define IMPASTO_EFFECT_SHAPES_H

#include "effects/water.h"
#include "light/lighting.h"

STRUCT(Doorway)
{
    Transform to_own;
    float lead; /* an eye may have passed it by this much, along its own z */
};

/* An orb as a lens. */
STRUCT(Fisheye)
{
    vec3 centre;
    float radius;
    float middle; /* rays near its axis go on at this many times their slant */
    float rim;    /* and those that graze it, at this many */
};

STRUCT(Glass)
{
    Fisheye lenses[3]; /* by When */
    float presence;    /* of the glass itself, from 0 to 1 */

    SkyLight sky; /* outside */

    /* In the world within. */
    vec3 centre;
    float radius; /* of the mist; all beyond it is sky */
    float extent;
    float floor; /* the height at which the mist thins out */
    float mist;
    Sea sea;
};

#endif
