/* Bodies of fog, and capsules that cast shadows, as shaders see them. Shared by C and GLSL. */
#ifndef IMPASTO_MEDIUM_H
#define IMPASTO_MEDIUM_H

#include "view/view.h"

/* Fog that has no bounds is taken to end this far off. */
#define FOG_ENDLESS 1e18f

/* An optical depth that hides what is behind it. */
#define THICK 7.0f

#define BODY_EVERYWHERE 0u
#define BODY_BOX 1u
#define BODY_SPHERE 2u

STRUCT(FogBody)
{
    Transform to_own; /* where a box or a sphere runs from -1 to 1 */
    uint shape;
    float density; /* at a height of zero there, and without noise */
    float falloff; /* for each unit of that height */
    float noise;
    vec3 albedo;
    float glow;
    vec3 wisps; /* the largest of the noise, in each unit of its own space */
    float forward;
    vec3 drift; /* in wisps */
    float wisp; /* the size of one, in the world */
};
ASSERT_SIZE(FogBody, 112);

/* No sun could shine through it, so none is dimmed by it. */
SHARED bool is_haze(FogBody body)
{
    return body.shape == BODY_EVERYWHERE && body.falloff == 0.0f;
}

#define SIEVE_BINS 32u

/* Which of 64 things may lie at a place in a view: those whose bits are set for both its column
 * and its row. The outermost bins run on for ever. */
STRUCT(Sieve)
{
    vec2 low;
    vec2 scale; /* from pixels to bins */
    uint64_t masks[2u * SIEVE_BINS];
};
ASSERT_SIZE(Sieve, 16 + 16 * SIEVE_BINS);

STRUCT(Capsule)
{
    vec3 from;
    float radius;
    vec3 to;
    float spare; /* were it laid out as a ProbeGrid is, SPIRV-Tools 2023.1 would mix the two up */
};
ASSERT_SIZE(Capsule, 32);

#ifdef VULKAN
BUFFER_ALIGNED(FogBodies, FogBody, 16);
BUFFER_ALIGNED(Sieves, Sieve, 16);
BUFFER_ALIGNED(Capsules, Capsule, 16);
#endif

/* What stands between lights and the points that they light, and is in no shadow map. */
STRUCT(Medium)
{
    ADDRESS(Sieves) sieves; /* for each sun, of the bodies that dim it, by places along its axes */
    ADDRESS(Capsules) capsules;
    uint capsule_count;
    vec2 spare;
    float haze; /* the density of the fog that is the same everywhere */
};
ASSERT_SIZE(Medium, 32);

#endif
