#include "bake/siting.h"

#include "bake/nook.h"
#include "base/memory.h"

/* Lengths here are in spacings, from the probe's place in the lattice. It lights what is within one
 * along each axis, and keeps this far from surfaces. */
static const float FENCED = 1.1f, CLEARANCE = 0.2f;
/* Light goes round most things, and a fence would only show as an edge on them. One is put up for a
 * surface of at least this area, if behind it lies so much that faces abroad, or of a wall's far
 * side. */
static const float LEAST_WALL = 0.25f, LEAST_FOREIGN = 0.1f, LEAST_FAR_SIDE = 1.5f;
/* A fence stands for facets this near to its plane: loosely at first, so that each wall gets one,
 * and then more closely, while there are fences to spare. */
static const float LOOSE = 0.25f, CLOSE = 0.05f;

enum { MOVES = 4, TRIES = 10 };

vec3 site_place(const ProbeGrid *grid, size_t index)
{
    const size_t across = (size_t)grid->last.x + 1, deep = (size_t)grid->last.z + 1;
    const size_t row = index / across, layer = row / deep;
    return vec3((float)(index % across), (float)layer, (float)(row % deep));
}

size_t site_count(const ProbeGrid *grid)
{
    return ((size_t)grid->last.x + 1) * ((size_t)grid->last.y + 1) * ((size_t)grid->last.z + 1);
}

/* Leaves the slabs measured from where it ends. */
static vec3 step_out(const Slabs *slabs)
{
    vec3 point = {0};
    slabs_measure(slabs, point);
    for (int i = 0; i < MOVES; i++) {
        const Slab *nearest = slabs_nearest(slabs);
        const float height = slab_height(nearest, point);
        if (height >= 0 && nearest->distance >= 0.95f * CLEARANCE)
            break;
        point = add3(point, scale3(nearest->normal, CLEARANCE - height));
        slabs_measure(slabs, point);
    }
    return point;
}

static bool lies_along(const Slab *slab, const Slab *plane, float cosine, float gap)
{
    return dot(slab->normal, plane->normal) > cosine
           && absf(slab_height(plane, slab->centre)) < gap;
}

/* The mean plane of the slabs that are much like this one, and the area of those that are roughly.
 */
static Slab wall_through(const Slabs *slabs, const Slab *seed)
{
    vec3 normal = {0}, centre = {0};
    float close = 0, loose = 0;
    for (const Slab *slab = slabs->at; slab < slabs->at + slabs->count; slab++) {
        if (!lies_along(slab, seed, 0.7f, LOOSE))
            continue;
        const float weight = lies_along(slab, seed, 0.93f, 2 * CLOSE) ? slab->area + 1e-6f : 0;
        normal = add3(normal, scale3(slab->normal, weight));
        centre = add3(centre, scale3(slab->centre, weight));
        close += weight;
        loose += slab->area;
    }
    return (Slab){normalize(normal), scale3(centre, 1 / close), .area = loose};
}

/* Sets its distance to how far behind it the fence may stand, which spares its recesses. */
static bool needs_fence(Slab *wall, const Slabs *slabs)
{
    float foreign = 0, far_side = 0, depth = SLAB_REACH;
    for (const Slab *slab = slabs->at; slab < slabs->at + slabs->count; slab++) {
        const float height = slab_height(wall, slab->centre),
                    facing = dot(slab->normal, wall->normal);
        const bool is_foreign = (slab->outlook == OUTLOOK_ABROAD && facing < 0.7f)
                                || (slab->outlook == OUTLOOK_UNKNOWN && facing < -0.6f),
                   is_far_side = slab->outlook != OUTLOOK_NOTHING && facing < -0.95f;
        if (height > CLOSE || !(is_foreign || is_far_side))
            continue;
        foreign += is_foreign ? slab->area : 0;
        far_side += is_far_side ? slab->area : 0;
        depth = minf(depth, -height);
    }
    if (wall->area < LEAST_WALL || (foreign < LEAST_FOREIGN && far_side < LEAST_FAR_SIDE))
        return false;
    wall->distance = maxf(depth - slabs->cell / 2, 0);
    return true;
}

static uint32_t fence_of(const Slab *wall)
{
    const float offset = wall->distance - dot(wall->centre, wall->normal),
                scale = 1 / maxf(absf(offset), 1);
    return signed_bytes(scale3(wall->normal, scale))
           | signed_bytes(vec3(offset * scale, 0, 0)) << 24;
}

static void settle_by(const Slabs *slabs, const Slab *wall, float gap, bool fenced)
{
    for (Slab *slab = slabs->at; slab < slabs->at + slabs->count; slab++)
        slab->settled |= lies_along(slab, wall, 0.7f, gap)
                         || (fenced && slab_height(wall, slab->centre) < CLOSE);
}

/* Adds to `count` walls, from the nearest, and returns how many there are. */
static size_t add_walls(Slab *walls, size_t count, const Slabs *slabs, vec3 point, float gap)
{
    for (Slab *slab = slabs->at; slab < slabs->at + slabs->count; slab++)
        slab->settled = slab_height(slab, point) <= 0 || largest_part(slab->centre) > FENCED;
    for (size_t i = 0; i < count; i++)
        settle_by(slabs, &walls[i], gap, true);
    for (int i = 0; i < TRIES && count < PROBE_FENCES; i++) {
        Slab *seed = slabs_nearest(slabs);
        if (!seed)
            break;
        walls[count] = wall_through(slabs, seed);
        seed->settled = true;
        const bool fenced = needs_fence(&walls[count], slabs);
        settle_by(slabs, &walls[count], gap, fenced);
        count += fenced;
    }
    return count;
}

static void fence_in(uint32_t *fences, const Slabs *slabs, vec3 point)
{
    Slab walls[PROBE_FENCES];
    size_t count = add_walls(walls, 0, slabs, point, LOOSE);
    if (count > 0)
        count = add_walls(walls, count, slabs, point, CLOSE);
    for (size_t i = 0; i < count; i++)
        fences[i] = fence_of(&walls[i]);
}

/* `floor` is the height of the ground. */
static Site site_among(uint32_t *fences, const Slabs *slabs, float floor)
{
    for (size_t i = 0; i < PROBE_FENCES; i++)
        fences[i] = NO_FENCE;
    if (slabs->count == 0)
        return (Site){.setting = floor > 0 ? SETTING_BURIED : SETTING_OPEN};
    const vec3 moved = step_out(slabs);
    const bool serves =
        moved.y >= floor && length(moved) <= SLAB_REACH && nook_explore(slabs, moved);
    if (serves)
        fence_in(fences, slabs, moved);
    return (Site){moved, serves ? SETTING_NEAR : SETTING_BURIED};
}

bool sites_choose(Site *sites, LightProbe *probes, const ProbeGrid *grid, const Shell *shell,
                  float ground, Error *err)
{
#pragma omp parallel
    {
        Slabs slabs = {0};
#pragma omp for schedule(dynamic, 256)
        for (size_t i = 0; i < site_count(grid); i++) {
            const vec3 position = add3(grid->corner, scale3(site_place(grid, i), grid->spacing));
            slabs_find(&slabs, shell, position, grid->spacing, err);
            sites[i] = site_among(probes[i].fences, &slabs, (ground - position.y) / grid->spacing);
        }
        free(slabs.at);
    }
    return !err->failed;
}
