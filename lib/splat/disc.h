/* What drawing discs and foreseeing how much they cover must agree on. Shared by C and GLSL. */
#ifndef IMPASTO_DISC_H
#define IMPASTO_DISC_H

#include "base/shared.h"

/* Half thicknesses, in radii. */
#define DISC_THINNEST 0.12f
#define DISC_THICKEST 0.55f

/* A one-sided disc is kept until it faces away by this cosine, since it has some thickness. */
#define FACING_SLACK 0.2f

/* `spread` is the range of a cluster's normals, on the octahedron about their middle. */
SHARED float disc_thickness(float spread)
{
    return minf(maxf(0.5f * spread, DISC_THINNEST), DISC_THICKEST);
}

/* The share of its half thickness by which a disc sinks, seen at this squared cosine. */
SHARED float disc_sinking(float facing)
{
    const float edge_on = 1.0f - facing;
    return edge_on * edge_on * edge_on;
}

#endif
