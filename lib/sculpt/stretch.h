/* A linear map as a stretch along three square axes. Private to this folder. */
#pragma once

#include "base/affine.h"

typedef struct Stretch {
    Affine axes;   /* unit columns */
    Point lengths; /* of the map's own columns */
} Stretch;

/* Splits each column into its direction and its length. */
Stretch stretch_split(const Affine *map);

/* A map that takes the unit ball to the same ellipsoid, but has square columns. Their lengths are
 * then the map's singular values. */
Affine stretch_squared(Affine map);

static inline double point_least(Point p)
{
    const double least = p.x < p.y ? p.x : p.y;
    return least < p.z ? least : p.z;
}

static inline double point_most(Point p)
{
    return -point_least(point_scale(p, -1));
}

static inline Point point_times(Point a, Point b)
{
    return (Point){a.x * b.x, a.y * b.y, a.z * b.z};
}

/* The map that scales each axis first. */
static inline Affine affine_scaled(const Affine *map, Point by)
{
    return (Affine){point_scale(map->x, by.x), point_scale(map->y, by.y), point_scale(map->z, by.z),
                    map->at};
}
