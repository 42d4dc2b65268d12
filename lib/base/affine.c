#include "base/affine.h"

/* Turns each pair (a, b) from the first axis towards the second. */
static void turn(double a[3], double b[3], double degrees)
{
    if (degrees == 0)
        return;
    const double radians = fmod(degrees, 360) * (M_PI / 180);
    const bool square = fmod(degrees, 90) == 0;
    const double c = square ? round(cos(radians)) : cos(radians);
    const double s = square ? round(sin(radians)) : sin(radians);
    for (int i = 0; i < 3; i++) {
        const double first = c * a[i] - s * b[i];
        b[i] = s * a[i] + c * b[i];
        a[i] = first;
    }
}

Affine affine_place(Point at, Point degrees, Point scale)
{
    double x[3] = {scale.x, 0, 0}, y[3] = {0, scale.y, 0}, z[3] = {0, 0, scale.z};
    turn(y, z, degrees.x);
    turn(z, x, degrees.y);
    turn(x, y, degrees.z);
    return (Affine){{x[0], y[0], z[0]}, {x[1], y[1], z[1]}, {x[2], y[2], z[2]}, at};
}

Affine affine_compose(const Affine *outer, const Affine *inner)
{
    return (Affine){affine_turn(outer, inner->x), affine_turn(outer, inner->y),
                    affine_turn(outer, inner->z), affine_apply(outer, inner->at)};
}

double affine_determinant(const Affine *map)
{
    return point_dot(map->x, point_cross(map->y, map->z));
}

Affine affine_inverse(const Affine *map)
{
    const double scale = 1 / affine_determinant(map);
    const Point x = point_scale(point_cross(map->y, map->z), scale);
    const Point y = point_scale(point_cross(map->z, map->x), scale);
    const Point z = point_scale(point_cross(map->x, map->y), scale);
    Affine inverse = {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, {0, 0, 0}};
    inverse.at = point_scale(affine_turn(&inverse, map->at), -1);
    return inverse;
}
