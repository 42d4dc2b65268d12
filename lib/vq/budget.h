/* Sharing a splat's bits among its fields. Each next bit goes where it removes the most error, and
 * errors count by how well they are seen. */
#pragma once

#include "vq/palette.h"

/* What a cluster's geometry is like, in the axes of its box. Lengths are in voxels. */
typedef struct Extents {
    Box positions;
    vec3 facing;                 /* the mean square of each part of the normals */
    Range u, v;                  /* of the normals, on the octahedron */
    bool is_either[FIELD_ENTRY]; /* a field has only its least and greatest values */
    float mean_radius, largest_radius;
    float gloss; /* the greatest */
    float spacing;
    bool is_imported;
} Extents;

typedef struct Budget {
    bool is_wide, by_channels;
    uint32_t widths[FIELD_ENTRY];
    Ramp ramp;
    uint32_t channel_bits[CHANNELS];
} Budget;

/* `is_favoured` gives it a second word, whatever its errors. */
Budget budget_plan(const Extents *extents, const Survey *survey, bool is_favoured);
