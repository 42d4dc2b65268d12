/* Lamps and spots, as shaders see them. Shared by C and GLSL. */
#ifndef IMPASTO_LAMP_LIGHT_H
#define IMPASTO_LAMP_LIGHT_H

#include "light/texture.h"
#include "view/view.h"

/* A sample lights a point with this many lamps, or with all if there are no more. */
#define LAMP_PICKS 4u

/* Paraboloid shadow maps: one about `pole` and, if need be, one about its opposite. */
STRUCT(LampMap)
{
    ADDRESS(Longs) texels; /* see view/paraboloid.glsl */
    vec3 pole;
    float focal;
    float side; /* zero if there is nothing to cast a shadow */
    uint count; /* zero if it wants none, and takes the shadows of capsules */
};

SHARED Axes lamp_map_axes(LampMap map)
{
    const Tangents across = tangents_of(map.pole);
    Axes axes;
    axes.x = across.u;
    axes.y = across.v;
    axes.z = map.pole;
    return axes;
}

STRUCT(LampLight)
{
    LampMap map;
    Texture cookie; /* of no width if there is none */
    vec3 at;
    float radius;
    vec3 colour; /* the radiance of white matte that faces it from a distance of one */
    Axes beam;   /* x and y are to the right and down in the cookie, and z is a spot's axis */
    float edge;  /* the chord from that axis to the cone, on a unit sphere; over 2 for a lamp */
    float sharp; /* one over the width of the cone's fading rim, likewise */
    float cookie_focal; /* cookies that one unit spans at a depth of one; zero for a panorama */
};
ASSERT_SIZE(LampLight, 128);

/* Of the angle from its axis to the edge of its light. */
SHARED float lamp_cosine(LampLight lamp)
{
    return maxf(1.0f - lamp.edge * lamp.edge / 2.0f, -1.0f);
}

/* The glow about a lamp. */
STRUCT(Halo)
{
    uint lamp;
    float density;
    float reach;
    uint spare;
};
ASSERT_SIZE(Halo, 16);

#ifdef VULKAN
BUFFER8(LampLights, LampLight);
BUFFER_ALIGNED(Halos, Halo, 16);
#endif

/* All of space, cut into cells that grow away from `centre`. Each has a row of count + 1 numbers
 * that rise from 0 to LAMP_PICKS, by each lamp's chance of being among a sample's picks. */
STRUCT(LampGrid)
{
    ADDRESS(Floats) rows;
    vec3 centre;
    vec3 scale;
    vec3 cells; /* along each axis */
    uint spare;
};

/* Along one axis, from a coordinate to a share of the grid's cells. */
SHARED float lamp_grid_share(float place, float centre, float scale)
{
    const float x = (place - centre) / scale;
    return 0.5f + 0.5f * x / sqrtf(1.0f + x * x);
}

STRUCT(LampSet)
{
    ADDRESS(LampLights) lamps;
    LampGrid grid; /* only for more than LAMP_PICKS */
    uint count;
    uint spare;
};
ASSERT_SIZE(LampSet, 64);

#endif
