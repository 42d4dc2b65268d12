#include "bake/pools.h"

enum { COVER_SIDE = 4 }; /* points along a square */

/* Half a broad pool's shorter side is at least this share of the scene's radius. */
static const double BROAD = 0.25;

void pools_find(Pools *pools, const Stage *stage, const Survey *survey)
{
    const World world = {.survey = survey};
    pools->count = 0;
    for (size_t i = 0; i < stage->opening_count; i++) {
        const Opening *sheet = &stage->openings[i];
        if (sheet->kind != OPENING_WATER || sheet->water.glow == 0)
            continue;
        const Affine *place = &sheet->place;
        const vec3 middle = world_point(&world, place->at);
        const vec3 half = point_narrow(
            (Point){fabs(place->x.x) + fabs(place->z.x), 0, fabs(place->x.z) + fabs(place->z.z)});
        pools->at[pools->count++] =
            (Pool){world_to_own(&world, place),
                   {sub3(middle, half), add3(middle, half)},
                   point_narrow(point_scale(sheet->water.colour, sheet->water.glow)),
                   minf(half.x, half.z) > BROAD * survey->radius};
    }
}

Box pools_join(const Pools *pools, Box box, float reach)
{
    const Box near = box_grown(box, reach * box_longest(box));
    for (const Pool *pool = pools->at; pool < pools->at + pools->count; pool++) {
        const Box part = box_overlap(pool->box, near);
        if (!box_is_empty(part))
            box = box_join(box, box_grown(part, 0.02f * box_longest(part)));
    }
    return box;
}

float pool_cover(const Pool *pool, vec3 corner, float side)
{
    int covered = 0;
    for (int z = 0; z < COVER_SIDE; z++)
        for (int x = 0; x < COVER_SIDE; x++) {
            const vec3 step = scale3(vec3((float)x + 0.5f, 0, (float)z + 0.5f), side / COVER_SIDE);
            const vec3 own = transform_apply(pool->to_own, add3(corner, step));
            covered += absf(own.x) <= 1 && absf(own.z) <= 1;
        }
    return (float)covered / (COVER_SIDE * COVER_SIDE);
}
