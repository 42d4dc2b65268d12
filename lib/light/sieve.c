#include "light/sieve.h"

/* A cube is cut off at this share of its greatest depth. */
static const float NEAREST = 1e-6f;

static Box box_with_seen(Box box, const View *view, vec3 own)
{
    const float divisor = mixf(own.z, 1, view->parallel), scale = view->focal / divisor;
    const float stray = view->blur * absf(1 / divisor - view->defocus);
    const vec3 seen = vec3(view->centre.x + own.x * scale, view->centre.y + own.y * scale, own.z),
               margin = vec3(stray, stray, 0);
    return box_with(box_with(box, sub3(seen, margin)), add3(seen, margin));
}

Box sieve_bounds(const View *view, const Transform *cube)
{
    vec3 corners[BOX_CORNERS];
    float deepest = 0;
    for (int i = 0; i < BOX_CORNERS; i++) {
        const vec3 corner = transform_apply(*cube, box_corner((Box){{-1, -1, -1}, {1, 1, 1}}, i));
        corners[i] = axes_project(view->axes, sub3(corner, view->eye));
        deepest = maxf(deepest, corners[i].z);
    }
    const float near = view->parallel > 0 ? -INFINITY : NEAREST * deepest;
    Box box = BOX_EMPTY;
    for (int i = 0; i < BOX_CORNERS; i++) {
        if (corners[i].z <= near)
            continue;
        box = box_with_seen(box, view, corners[i]);
        for (int axis = 1; axis < BOX_CORNERS; axis *= 2) {
            const vec3 other = corners[i ^ axis], edge = sub3(corners[i], other);
            if (other.z > near)
                continue;
            const vec3 cut = add3(other, scale3(edge, (near - other.z) / edge.z));
            box = box_with_seen(box, view, vec3(cut.x, cut.y, near));
        }
    }
    return box;
}

static void mark(uint64_t *masks, float from, float to, size_t thing)
{
    const float slack = 0.01f, last = SIEVE_BINS - 1;
    for (int bin = (int)clampf(from - slack, 0, last); bin <= (int)clampf(to + slack, 0, last);
         bin++)
        masks[bin] |= UINT64_C(1) << thing;
}

Sieve sieve_of(const Box *things, size_t count, Box within)
{
    Box taken = BOX_EMPTY;
    for (const Box *thing = things; thing < things + count; thing++) {
        const Box part = box_overlap(*thing, within);
        if (!box_is_empty(part) && thing->max.z < FOG_ENDLESS)
            taken = box_join(taken, part);
    }
    if (box_is_empty(taken))
        taken = (Box){{0, 0, 0}, {1, 1, 1}};

    const float inner = SIEVE_BINS - 2.1f;
    const vec3 size = max3(box_size(taken), vec3(1e-15f, 1e-15f, 0));
    Sieve sieve = {
        .low = {taken.min.x - 1.05f * size.x / inner, taken.min.y - 1.05f * size.y / inner},
        .scale = {inner / size.x, inner / size.y}};
    for (size_t i = 0; i < count; i++) {
        const Box part = box_overlap(things[i], within);
        if (box_is_empty(part))
            continue;
        mark(sieve.masks, (part.min.x - sieve.low.x) * sieve.scale.x,
             (part.max.x - sieve.low.x) * sieve.scale.x, i);
        mark(sieve.masks + SIEVE_BINS, (part.min.y - sieve.low.y) * sieve.scale.y,
             (part.max.y - sieve.low.y) * sieve.scale.y, i);
    }
    return sieve;
}

Box sieve_picture(const View *view, float margin)
{
    return (Box){{-margin, -margin, 0},
                 {(float)view->width - 1 + margin, (float)view->height - 1 + margin, FOG_ENDLESS}};
}
