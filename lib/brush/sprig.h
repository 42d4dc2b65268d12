/* A model as a stroke, stuck on whole like a potter's sprig. Shared by C and GLSL.
 *
 * Each level of detail is a lattice of points, through which rays walk. Lengths are in spacings,
 * along the model's own axes, from the middle of the bottom of its box. */
#ifndef IMPASTO_SPRIG_H
#define IMPASTO_SPRIG_H

#include "splat/splat.h"

#define SPRIG_LEVELS 6u /* each has cells twice as wide as the last */

/* A byte of distance is this many steps to a cell, from one cell within the surface. */
#define SPRIG_STEPS 16.0f

/* What the model is like nearest to a point. */
STRUCT(Fleck)
{
    uint normal; /* normal_pack() */
    Material material;
    uint spare;
};
ASSERT_SIZE(Fleck, 16);

/* Points are numbered along x, then y, then z. */
STRUCT(Lattice)
{
    vec3 corner; /* the first point */
    float cell;
    vec3 points; /* along each axis */
    uint first;  /* the number of the first, among those of all levels */
};
ASSERT_SIZE(Lattice, 32);

/* All zero for a brush of sheets. */
STRUCT(Sprig)
{
    vec3 tone; /* its mean colour */
    float height;
    float cell;  /* of level 0 */
    uint points; /* at all levels */
};

#endif
