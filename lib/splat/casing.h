/* The smallest box, turned any way, that was found about a model. A disc that covers its cell also
 * reaches past it, and at an edge of the model, into the air. So coarse splats show only along
 * rays that meet the casing, and a box keeps its very outline at any size. Shared by C and GLSL. */
#ifndef IMPASTO_CASING_H
#define IMPASTO_CASING_H

#include "splat/layout.h"

/* A level is clipped if casing_girth() is at most this many of its cells. If a tile's very corners
 * are that near its centre, the discs on its faces reach all over them. */
#define CASED_CELLS 32.0f

STRUCT(Casing)
{
    vec3 centre;
    Axes axes;   /* of unit length */
    vec3 halves; /* from the centre to the faces */
};

/* A root above level 0 is one splat, which leaves its box free to be the casing. */
SHARED Casing casing_of(Cluster root)
{
    Casing casing;
    casing.centre = root.centre;
    casing.axes = cluster_axes(root);
    casing.halves = root.step;
    return casing;
}

/* The middle one of the three. */
SHARED float casing_girth(vec3 halves)
{
    return maxf(minf(halves.x, halves.y), minf(maxf(halves.x, halves.y), halves.z));
}

/* Whether a line meets a casing. It is given in the casing's axes, by its direction and its moment:
 * the cross product of any of its points, about the centre, with the direction. */
SHARED bool casing_meets(vec3 halves, vec3 direction, vec3 moment)
{
    const vec3 d = vec3(absf(direction.x), absf(direction.y), absf(direction.z));
    return maxf(maxf(absf(moment.x) - halves.y * d.z - halves.z * d.y,
                     absf(moment.y) - halves.z * d.x - halves.x * d.z),
                absf(moment.z) - halves.x * d.y - halves.y * d.x)
           <= 0.0f;
}

#endif
