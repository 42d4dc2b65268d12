/* All that shaders need to light a point of a world. Shared by C and GLSL. */
#ifndef IMPASTO_LIGHTING_H
#define IMPASTO_LIGHTING_H

#include "light/lamp_light.h"
#include "light/medium.h"
#include "light/panorama_light.h"
#include "light/probe_light.h"
#include "light/spill_light.h"

#define SUN_LIMIT 10u
#define CASCADE_LIMIT 6u

/* The features of a shader that lights points; see Lights.features. */
#define LIGHT_LAMPS 1u
#define LIGHT_MANY_LAMPS 2u
#define LIGHT_WIDE_LAMPS 4u
#define LIGHT_SPOTS 8u
#define LIGHT_COOKIES 16u
#define LIGHT_PANORAMA 32u
#define LIGHT_GRIDS 64u
#define LIGHT_SPILLS 0x80u
#define LIGHT_PROBES 0x8000u
#define LIGHT_CAPSULES 0x800u
#define LIGHT_DIMMED_SUNS 0x1000u
#define LIGHT_DIMMED_LAMPS 0x2000u
#define LIGHT_MEDIUM 0x4000u /* the points are in fog; see surface.glsl */
#define LIGHT_FOGS_SHIFT 16u /* two bits: the count of bodies of fog, or zero if it needs more */
#define LIGHT_SUNS_SHIFT 18u /* five bits: the count of suns */
#define LIGHT_ONE_SPILL 0x800000u
#define LIGHT_SPILL_GRIDS \
    0x40000000u /* LIGHT_GRIDS is for the sky's rays, and this for those of spills */
#define LIGHT_RAYS (LIGHT_GRIDS | LIGHT_SPILL_GRIDS | LIGHT_PROBES)

/* One of a sun's shadow maps. A point whose place along the sun's axes is p lies at pixel
 * p.xy * focal + offset. */
STRUCT(ShadowMap)
{
    ADDRESS(Longs) marks;
    vec2 offset;
    float focal;
    uint size; /* the height, above 16 bits of width */
};

STRUCT(Sun)
{
    Axes axes;    /* z is the way that its light goes */
    vec3 colour;  /* the radiance of white matte that faces it */
    float spread; /* the tangent of its angular radius */
    float top;    /* along z: where its maps' depths start */
    float depth;  /* and how far they run */
    uint map_count;
    uint door; /* one more than the Spill that it shines through, or 0 */
    uint spare;
    ShadowMap maps[CASCADE_LIMIT]; /* the finest first */
};

/* One-bit voxels, set where there is a surface. */
STRUCT(Grid)
{
    ADDRESS(Longs) bricks;
    vec3 corner;
    float cell;
    vec3 size; /* in cells, each a multiple of 4 */
    uint spare;
};

STRUCT(SkyLight)
{
    vec3 up;
    vec3 above; /* radiance */
    vec3 below;
    float bounce; /* what hides the sky returns this share of a surface's own light */
};

STRUCT(Lighting)
{
    SkyLight sky;
    float ground;    /* its height; far below everything if there is none */
    uint has_ground; /* 0 or 1 */
    uint grid_count;
    uint sun_count;
    LampSet lamps;
    Medium medium;
    ProbeSet probes;
    SpillSet spills;
    PanoramaLight panorama;    /* if there is one, `sky` is only roughly like it */
    Grid grids[CASCADE_LIMIT]; /* the finest first; the last holds the whole world */
    Sun suns[SUN_LIMIT];
};
ASSERT_SIZE(Lighting, 480 + CASCADE_LIMIT * 40 + SUN_LIMIT * (72 + CASCADE_LIMIT * 24));

#ifdef VULKAN
BUFFER8(Lightings, Lighting);

/* They follow it in its buffer, where lavapipe reads them for nothing: see reader.glsl. */
FogBodies bodies_of(Lightings lighting)
{
    return FogBodies(uint64_t(lighting) + Lighting_bytes);
}
#endif

#endif
