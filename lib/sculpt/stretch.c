#include "sculpt/stretch.h"

enum { SWEEP_LIMIT = 30 };

Stretch stretch_split(const Affine *map)
{
    const Point lengths = {point_length(map->x), point_length(map->y), point_length(map->z)};
    return (Stretch){affine_scaled(map, (Point){1 / lengths.x, 1 / lengths.y, 1 / lengths.z}),
                     lengths};
}

/* Turns two columns in their plane until they are square; false if they already were. */
static bool make_square(Point *a, Point *b)
{
    const double aa = point_dot(*a, *a), bb = point_dot(*b, *b), ab = point_dot(*a, *b);
    if (ab * ab <= 1e-20 * aa * bb)
        return false;
    const double angle = atan2(2 * ab, aa - bb) / 2, c = cos(angle), s = sin(angle);
    const Point first = point_add(point_scale(*a, c), point_scale(*b, s));
    *b = point_sub(point_scale(*b, c), point_scale(*a, s));
    *a = first;
    return true;
}

/* One-sided Jacobi rotations. */
Affine stretch_squared(Affine map)
{
    bool turned = true;
    for (int sweep = 0; turned && sweep < SWEEP_LIMIT; sweep++) {
        turned = make_square(&map.x, &map.y);
        turned |= make_square(&map.y, &map.z);
        turned |= make_square(&map.z, &map.x);
    }
    return map;
}
