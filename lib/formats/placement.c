#include "formats/placement.h"

Affine placement_turn(const Placement *placement)
{
    static const double degrees_to_y[] = {
        [UP_Y] = 0, [UP_Z] = -90, [UP_MINUS_Y] = 180, [UP_MINUS_Z] = 90};
    const Point degrees = {degrees_to_y[placement->from] - degrees_to_y[placement->to], 0, 0};
    return affine_place((Point){0}, degrees, (Point){1, 1, 1});
}

static vec3 placed(vec3 v, const Affine *turn, double scale)
{
    return point_narrow(point_scale(affine_turn(turn, point_from(v)), scale));
}

/* No level's spacing is wider than the whole. */
static float coarsening_of(const StreamHead *head, int lod)
{
    const double voxels = length(sub3(head->max, head->min)) / head->voxel;
    return exp2f((float)fmin(lod, floor(log2(fmax(voxels, 1)))));
}

bool place_head(StreamHead *head, const Placement *placement, const char *name, Error *err)
{
    const Affine turn = placement_turn(placement);
    const double scale = placement->scale;
    const Point origin = point_scale(
        affine_turn(&turn, (Point){head->origin[0], head->origin[1], head->origin[2]}), scale);
    const vec3 a = placed(head->min, &turn, scale), b = placed(head->max, &turn, scale);
    head->voxel *= scale * coarsening_of(head, placement->lod);
    memcpy(head->origin, &origin, sizeof head->origin);
    head->min = min3(a, b);
    head->max = max3(a, b);
    return (stream_head_is_possible(head) && isfinite(length(a) + length(b)))
           || fail(
               err,
               "%s: at this scale its size passes the limit of a float; use a --scale nearer to 1",
               name);
}

void place_points(Points *points, const StreamHead *head, const Placement *placement)
{
    const bool turns = placement->from != placement->to;
    const float coarsening = coarsening_of(head, placement->lod);
    if (!turns && placement->scale == 1 && coarsening == 1)
        return;
    const Affine turn = placement_turn(placement);
#pragma omp parallel for
    for (size_t i = 0; i < points->count; i++) {
        Splat *splat = &points->splats[i];
        splat->position = placed(splat->position, &turn, placement->scale);
        splat->shape = shape_pack(maxf(shape_radius(splat->shape) / coarsening, 0x1p-24f),
                                  splat->shape & SPLAT_TWO_SIDED);
        if (turns)
            splat->normal = normal_pack(placed(normal_unpack(splat->normal), &turn, 1));
    }
}
