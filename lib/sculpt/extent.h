/* Boxes along the axes, in doubles. */
#pragma once

#include "base/memory.h"
#include "base/shared.h"

typedef struct Extent {
    double min[3], max[3];
} Extent;

#define EXTENT_EMPTY ((Extent){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline bool extent_is_empty(const Extent *e)
{
    return e->min[0] > e->max[0] || e->min[1] > e->max[1] || e->min[2] > e->max[2];
}

static inline double extent_longest(const Extent *e)
{
    return fmax(fmax(e->max[0] - e->min[0], e->max[1] - e->min[1]), e->max[2] - e->min[2]);
}

static inline Extent extent_grown(Extent e, double margin)
{
    for (int axis = 0; axis < 3; axis++) {
        e.min[axis] -= margin;
        e.max[axis] += margin;
    }
    return e;
}

static inline Extent extent_joined(Extent a, Extent b)
{
    for (int axis = 0; axis < 3; axis++) {
        a.min[axis] = LESSER(a.min[axis], b.min[axis]);
        a.max[axis] = GREATER(a.max[axis], b.max[axis]);
    }
    return a;
}

static inline Extent extent_shared(Extent a, Extent b)
{
    for (int axis = 0; axis < 3; axis++) {
        a.min[axis] = GREATER(a.min[axis], b.min[axis]);
        a.max[axis] = LESSER(a.max[axis], b.max[axis]);
    }
    return a;
}
