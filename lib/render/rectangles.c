#include "render/rectangles.h"

static float area_of(Box pixels)
{
    const vec3 size = box_size(pixels);
    return (size.x + 1) * (size.y + 1);
}

static float waste_of(Box a, Box b)
{
    return box_is_empty(box_overlap(a, b)) ? area_of(box_join(a, b)) - area_of(a) - area_of(b) : 0;
}

void rectangles_add(Rectangles *r, Box pixels, float slack)
{
    while (r->count > 0) {
        Box *best = r->boxes;
        for (Box *box = r->boxes + 1; box < r->boxes + r->count; box++)
            best = waste_of(*box, pixels) < waste_of(*best, pixels) ? box : best;
        if (waste_of(*best, pixels) > slack && r->count < RECTANGLE_LIMIT)
            break;
        pixels = box_join(pixels, *best);
        *best = r->boxes[--r->count];
    }
    r->boxes[r->count++] = pixels;
}
