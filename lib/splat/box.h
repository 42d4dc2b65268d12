/* Boxes along the axes. */
#pragma once

#include <float.h>

#include "base/shared.h"

typedef struct Box {
    vec3 min, max;
} Box;

#define BOX_EMPTY ((Box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})

static inline Box box_join(Box a, Box b)
{
    return (Box){min3(a.min, b.min), max3(a.max, b.max)};
}

static inline Box box_with(Box box, vec3 p)
{
    return box_join(box, (Box){p, p});
}

static inline vec3 box_size(Box box)
{
    return sub3(box.max, box.min);
}

static inline bool box_holds(Box box, Box inner)
{
    const vec3 past = max3(sub3(box.min, inner.min), sub3(inner.max, box.max));
    return maxf(past.x, maxf(past.y, past.z)) <= 0;
}

#pragma omp declare reduction(join:Box                               \
                              : omp_out = box_join(omp_out, omp_in)) \
    initializer(omp_priv = BOX_EMPTY)

static inline Box box_grown(Box box, float margin)
{
    const vec3 all_round = vec3(margin, margin, margin);
    return (Box){sub3(box.min, all_round), add3(box.max, all_round)};
}
