/* A soup's triangles on a grid of voxels. Private to this folder. */
#pragma once

#include "base/memory.h"
#include "soup/soup.h"

/* A voxel hears of the surface that is within this of its centre along each axis. */
#define FACET_REACH 0.7

/* A copy, with its triangles numbered from `first`. */
typedef struct Placed {
    const Shell *shell;
    Affine to_grid, normals;
    bool mirrors;
    uint32_t first;
} Placed;

/* Voxel (0, 0, 0) runs from 0 to 1. */
typedef struct Layout {
    const Soup *soup;
    Placed *copies; /* one more than the soup's, whose `first` ends the last */
    bool has_sheer;
} Layout;

/* One triangle. A point on it is corners[0] + u * sides[0] + v * sides[1]. */
typedef struct Facet {
    const Placed *copy;
    const uint32_t *vertices;
    Point corners[3];

    /* From facet_measure(). */
    Point sides[2];
    Point normal;     /* of unit length, on the side that is outside */
    Point to_u, to_v; /* the gradients of u and v */
    double area;
    double longest; /* edge */

    /* From facet_dress(). */
    vec3 normals[3];
    const Bitmap *bitmaps[MAP_COUNT];
    vec2 places[MAP_COUNT][3];
    Footprint footprints[MAP_COUNT];
} Facet;

/* The surface at a point, in linear light. */
typedef union Look {
    struct {
        vec3 colour, emission, normal;
        float opacity, roughness, metal;
    };
    float numbers[12];
} Look;

/* Sets the first three members. `copy` is NULL, or that of the facet before, which is a hint. */
void facet_fetch(Facet *facet, const Layout *layout, uint32_t triangle);

/* False if it has no area, or is not finite. */
bool facet_measure(Facet *facet);

void facet_dress(Facet *facet, const Layout *layout);

/* Where it has been cut out, the opacity is zero. */
Look facet_look(const Facet *facet, float u, float v);

static inline double point_along(Point p, int axis)
{
    return axis == 0 ? p.x : axis == 1 ? p.y : p.z;
}

/* The least and the greatest of a facet's coordinates on an axis. */
static inline void facet_range(double range[2], const Facet *facet, int axis)
{
    const double a = point_along(facet->corners[0], axis), b = point_along(facet->corners[1], axis),
                 c = point_along(facet->corners[2], axis);
    range[0] = LESSER(a, LESSER(b, c));
    range[1] = GREATER(a, GREATER(b, c));
}
