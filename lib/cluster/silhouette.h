/* How much some discs cover, as the renderer would draw them from far off. All is in voxels, and in
 * the axes of the model's casing, about its centre. */
#pragma once

#include "splat/casing.h"

enum { SILHOUETTE_SIDE = 64 };

/* A disc with some thickness, or a flattened ball. */
typedef struct Puck {
    vec3 centre, normal;
    float radius;
    float thickness; /* half of it, in radii */
    bool is_two_sided;
    bool sinks;
} Puck;

/* A parallel view, whose square of pixels just holds the casing. */
typedef struct Vantage {
    vec3 way;
    vec3 x, y; /* a place's dot products with these are its pixel, about the middle */
    float pixel_area;
    uint64_t casing[SILHOUETTE_SIDE]; /* a bit for each pixel whose ray meets it */
} Vantage;

/* `way` is of unit length. */
void vantage_set(Vantage *vantage, vec3 way, vec3 halves);

/* What the pucks cover of the casing. */
float silhouette_area(const Vantage *vantage, const Puck *pucks, size_t count);
