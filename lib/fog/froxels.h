/* The grid of lit fog in a view's frustum, and what the passes of fog are given. Shared by C and
 * GLSL.
 *
 * How much light a ray loses, and to fog of what colour, is worked out from the bodies' shapes, so
 * edges are as sharp as pixels. The grid gives the rest: the light on the fog up to each depth, and
 * how far noise thickens or thins it. */
#ifndef IMPASTO_FROXELS_H
#define IMPASTO_FROXELS_H

#include "light/lighting.h"

#define FOG_GROUP 64u
#define FOG_TILE 8u /* the side of a square that has that many columns */

/* Each square of columns with this side shares out the samples of a slice, and pools them. */
#define FOG_SHARERS 3u

/* Features, beside those of lighting.h. Of fog_sample: some body has noise. Of whatever calls
 * fog_along(): the bodies differ in colour or glow; rays may stray from the grid's eye. */
#define FOG_NOISE 0x400u
#define FOG_MIXED 0x200u
#define FOG_STRAYS 0x100u

/* Slice k starts at the depth start * 2^(k / slices_per_stop) - shift. The last has no end. */
STRUCT(FogGrid)
{
    View view;             /* a pixel for each column; its target holds the cells, slice by slice */
    ADDRESS(Sieves) sieve; /* of the bodies, in that view */
    float start;
    float shift;
    float slices_per_stop;
    uint slices;
    float tail;       /* about how far light gets into the last slice */
    float ground;     /* the height at which fog ends */
    float last_start; /* of the last slice */
    float thinner;    /* how many times a slice is as thick as the next */
    vec2 spare;
};
ASSERT_SIZE(FogGrid, 192);

#ifdef VULKAN
BUFFER_ALIGNED(FogGrids, FogGrid, 16);

/* A copy follows each grid. */
FogBodies bodies_after(FogGrids grid)
{
    return FogBodies(uint64_t(grid) + FogGrid_bytes);
}
#endif

STRUCT(FroxelArguments)
{
    ADDRESS(FogGrids) grid;
    ADDRESS(Lightings) lighting;
    ADDRESS(Longs) from; /* cells */
    ADDRESS(Longs) to;
};

#endif
