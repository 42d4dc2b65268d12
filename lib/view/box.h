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

/* The box about this one, once it is moved. */
static inline Box box_moved(Box box, Transform by)
{
    Box moved = BOX_EMPTY;
    for (int i = 0; i < BOX_CORNERS; i++)
        moved = box_with(moved, transform_apply(by, box_corner(box, i)));
    return moved;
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

static inline bool view_is_clipped(const View *view)
{
    return view->starts || dot(view->clip, view->clip) > 0;
}

/* What a view in perspective sees at a depth of one, in its own space. */
static inline Box view_window(const View *view)
{
    const vec3 first = vec3(-0.5f - view->centre.x, -0.5f - view->centre.y, view->focal);
    const vec3 last = add3(first, vec3((float)view->width, (float)view->height, 0));
    return (Box){scale3(first, 1 / view->focal), scale3(last, 1 / view->focal)};
}

/* Its clip plane leaves nothing nearer than this. */
static inline float view_nearest(const View *view)
{
    float nearest = NEVER;
    for (int i = 0; i < BOX_CORNERS; i++)
        nearest = minf(nearest, clip_start(*view, vec3(0, 0, 0), box_corner(view_window(view), i)));
    return nearest < NEVER ? nearest : 0;
}

/* A view of all of a box from high above, to fit shadow maps to. It has no target. */
static inline View view_over(Box box, uint pixels)
{
    const vec3 size = box_size(box);
    const float height = 8 * length(size), middle = ((float)pixels - 1) / 2;
    return (View){.axes = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
                  .eye = add3(box.min, vec3(size.x / 2, size.y + height, size.z / 2)),
                  .focal = (float)pixels * height / maxf(size.x, size.z),
                  .centre = {middle, middle},
                  .width = pixels,
                  .height = pixels,
                  .defocus = 1 / height,
                  .part = 1};
}
