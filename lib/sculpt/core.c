/* Each `support` is the largest dot product of a direction with any point of a shape. */
#include "sculpt/core.h"

#include "sculpt/stretch.h"

static double piece_support(const Piece *piece, Point to)
{
    const double spread = point_length(to);
    const double rise = point_dot(point_from(piece->along), to) + piece->slope * spread;
    return point_dot(point_from(piece->start), to) + piece->radius * spread
           + GREATER(rise, 0) * piece->run;
}

static double chain_support(const Edit *edit, const Piece *pieces, Point to)
{
    double best = -INFINITY;
    for (uint32_t i = 0; i < edit->piece_count; i++) {
        const Piece *piece = &pieces[edit->first_piece + i];
        if (piece->span == 1)
            best = fmax(best, piece_support(piece, to));
    }
    return best;
}

/* The dual of the superellipsoid's norm. */
static double super_support(Point p, double power)
{
    const double most = point_most(p), dual = power / fmax(power - 1, 1e-9);
    return most
           * pow(pow(p.x / most, dual) + pow(p.y / most, dual) + pow(p.z / most, dual), 1 / dual);
}

static double core_support(const Edit *edit, const Piece *pieces, Point to)
{
    const Point size = point_from(edit->size);
    const Point p = point_times(size, (Point){fabs(to.x), fabs(to.y), fabs(to.z)});
    const double across = sqrt(to.x * to.x + to.z * to.z);
    switch (edit->core) {
    case CORE_POINT:
        return 0;
    case CORE_SEGMENT:
        return size.x * GREATER(point_dot(point_from(edit->x), to), 0);
    case CORE_BOX:
        return p.x + p.y + p.z;
    case CORE_CYLINDER:
    case CORE_RING:
        return size.x * across + p.y;
    case CORE_ELLIPSOID:
        return point_length(p);
    case CORE_OVAL:
        return hypot(p.x, p.z) - edit->round * across + p.y;
    case CORE_SUPER:
        return super_support(p, edit->power);
    case CORE_PYRAMID:
        return fmax(p.x + p.z - size.y * to.y,
                    edit->ridge.x * fabs(to.x) + edit->ridge.y * fabs(to.z) + size.y * to.y);
    case CORE_LATHE:
        return chain_support(edit, pieces, (Point){across, 0, to.y});
    case CORE_EXTRUDE:
        return chain_support(edit, pieces, to) + p.y;
    default:
        return chain_support(edit, pieces, to);
    }
}

Extent core_extent(const Edit *edit, const Piece *pieces, const Affine *map)
{
    const Point rows[3] = {{map->x.x, map->y.x, map->z.x},
                           {map->x.y, map->y.y, map->z.y},
                           {map->x.z, map->y.z, map->z.z}};
    Extent extent;
    for (int axis = 0; axis < 3; axis++) {
        const double round = edit->round * point_length(rows[axis]);
        extent.min[axis] = -core_support(edit, pieces, point_scale(rows[axis], -1)) - round;
        extent.max[axis] = core_support(edit, pieces, rows[axis]) + round;
    }
    return extent;
}
