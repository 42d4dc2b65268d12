/* What fitting views needs of boxes. */
#pragma once

#include "splat/box.h"
#include "view/view.h"

enum { BOX_CORNERS = 8 };

static inline bool box_is_empty(Box box)
{
    return !(box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z);
}

static inline float box_longest(Box box)
{
    const vec3 size = box_size(box);
    return maxf(size.x, maxf(size.y, size.z));
}

static inline vec3 box_corner(Box box, int index)
{
    return vec3(index & 1 ? box.max.x : box.min.x, index & 2 ? box.max.y : box.min.y,
                index & 4 ? box.max.z : box.min.z);
}

static inline Box box_overlap(Box a, Box b)
{
    return (Box){max3(a.min, b.min), min3(a.max, b.max)};
}

/* The box about this one in the space whose axes, at right angles, are given. */
static inline Box box_seen_along(Box box, Axes axes)
{
    Box seen = BOX_EMPTY;
    for (int i = 0; i < BOX_CORNERS; i++) {
        seen = box_with(seen, axes_project(axes, box_corner(box, i)));
    }
    return seen;
}
