/* Points and affine maps in doubles, for placing things before they become floats. */
#pragma once

#include <stdbool.h>

#include "base/shared.h"

typedef struct Point {
    double x, y, z;
} Point;

/* Takes p to x * p.x + y * p.y + z * p.z + at. */
typedef struct Affine {
    Point x, y, z, at;
} Affine;

#define AFFINE_IDENTITY ((Affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

static inline Point point_add(Point a, Point b)
{
    return (Point){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Point point_sub(Point a, Point b)
{
    return (Point){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Point point_scale(Point a, double s)
{
    return (Point){a.x * s, a.y * s, a.z * s};
}

static inline Point point_mul(Point a, Point b)
{
    return (Point){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline double point_dot(Point a, Point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Point point_cross(Point a, Point b)
{
    return (Point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double point_length(Point a)
{
    return sqrt(point_dot(a, a));
}

static inline Point point_unit(Point a)
{
    return point_scale(a, 1 / point_length(a));
}

static inline Point point_from(vec3 v)
{
    return (Point){v.x, v.y, v.z};
}

static inline vec3 point_narrow(Point a)
{
    return vec3((float)a.x, (float)a.y, (float)a.z);
}

/* Leaves the translation out. */
static inline Point affine_turn(const Affine *map, Point v)
{
    return point_add(point_add(point_scale(map->x, v.x), point_scale(map->y, v.y)),
                     point_scale(map->z, v.z));
}

static inline Point affine_apply(const Affine *map, Point p)
{
    return point_add(affine_turn(map, p), map->at);
}

/* Scales; turns by degrees about the fixed X, then Y, then Z; then moves. Right angles are exact.
 */
Affine affine_place(Point at, Point degrees, Point scale);

/* The map that applies `inner` first. */
Affine affine_compose(const Affine *outer, const Affine *inner);

/* Negative if the map mirrors. */
double affine_determinant(const Affine *map);

/* The factor by which a map that kept shapes would change volumes as much. */
static inline double affine_mean_scale(const Affine *map)
{
    return cbrt(fabs(affine_determinant(map)));
}

/* The determinant is not zero. */
Affine affine_inverse(const Affine *map);
