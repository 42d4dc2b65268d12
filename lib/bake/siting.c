#include "bake/siting.h"

#include "base/memory.h"

/* Lengths here are in spacings, from the probe's place in the lattice. It lights what is within one
 * along each axis, and takes note of facets up to REACH. */
static const float REACH = 1.35f, FENCED = 1.1f;
static const float CLEARANCE = 0.15f;
/* A surface with less area than this gets no fence: light goes round it. */
static const float LEAST_WALL = 0.45f;
/* A fence stands for facets this near to its plane: loosely at first, so that each wall gets one,
 * and then more closely, while there are fences to spare. */
static const float LOOSE = 0.25f, CLOSE = 0.05f;

enum { MOVES = 4, TRIES = 10 };

typedef struct Slab {
    vec3 normal, centre;
    Box box;
    float area, distance;
    bool settled;
} Slab;

/* The opaque facets about one probe. */
typedef struct Slabs {
    Slab *at;
    size_t count, capacity;
} Slabs;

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

static float largest(vec3 v)
{
    return maxf(absf(v.x), maxf(absf(v.y), absf(v.z)));
}

/* `corner` is the cell's, and `scale` its side. */
static Slab slab_of(Facet facet, vec3 corner, float scale)
{
    const vec3 normal = facet_normal(facet), low = facet_corner(facet.low),
               high = facet_corner(facet.high);
    const vec3 middle = scale3(add3(low, high), 0.5f), size = min3(sub3(high, low), vec3(1, 1, 1));
    const vec3 centre = add3(middle, scale3(normal, facet.offset - dot(middle, normal)));
    const float area = absf(normal.x) * size.y * size.z + absf(normal.y) * size.z * size.x
                       + absf(normal.z) * size.x * size.y;
    return (Slab){normal,
                  add3(corner, scale3(centre, scale)),
                  {add3(corner, scale3(low, scale)), add3(corner, scale3(high, scale))},
                  .area = area * scale * scale};
}

/* `brick` is its corner, in cells from the probe. */
static void add_brick(Slabs *slabs, const Shell *shell, size_t index, vec3 brick, float scale,
                      Error *err)
{
    const uint32_t *cell = shell->parts.cells + shell->firsts[index];
    for (uint64_t bits = shell->bricks[index]; bits; bits &= bits - 1, cell++) {
        const vec3 corner = add3(brick, shell_first_cell(bits));
        const Facet *facets = shell->parts.facets + (*cell >> CELL_COUNT_BITS);
        const uint32_t count = bits_of(*cell, 0, CELL_COUNT_BITS);
        if (largest(add3(corner, vec3(0.5f, 0.5f, 0.5f))) * scale > REACH + 0.25f * scale
            || !RESERVE(slabs->at, slabs->capacity, slabs->count + count, err))
            continue;
        for (const Facet *facet = facets; facet < facets + count; facet++)
            if (byte_fraction(facet->plane, 3) > 0.6f)
                slabs->at[slabs->count++] = slab_of(*facet, scale3(corner, scale), scale);
    }
}

static void find_slabs(Slabs *slabs, const Shell *shell, vec3 position, float spacing, Error *err)
{
    const float scale = shell->grid.cell / spacing;
    const vec3 at = scale3(sub3(position, shell->grid.corner), 1 / shell->grid.cell);
    const Box box = box_grown((Box){at, at}, REACH / scale);
    const int *size = shell->size;
    slabs->count = 0;
    for (int z = shell_clamp(box.min.z, size[2]) & ~3; z <= shell_clamp(box.max.z, size[2]); z += 4)
        for (int y = shell_clamp(box.min.y, size[1]) & ~3; y <= shell_clamp(box.max.y, size[1]);
             y += 4)
            for (int x = shell_clamp(box.min.x, size[0]) & ~3; x <= shell_clamp(box.max.x, size[0]);
                 x += 4)
                add_brick(slabs, shell, shell_brick(shell, x, y, z),
                          sub3(vec3((float)x, (float)y, (float)z), at), scale, err);
}

static float height_over(const Slab *slab, vec3 point)
{
    return dot(sub3(point, slab->centre), slab->normal);
}

/* Of two sides of a sheet, the one that faces the point is the nearer. */
static void measure(const Slabs *slabs, vec3 point)
{
    for (Slab *slab = slabs->at; slab < slabs->at + slabs->count; slab++) {
        const float height = height_over(slab, point);
        const vec3 foot = sub3(point, scale3(slab->normal, height));
        const vec3 aside = sub3(min3(max3(foot, slab->box.min), slab->box.max), foot);
        slab->distance = sqrtf(height * height + dot(aside, aside)) + (height < 0 ? 0.02f : 0);
    }
}

/* NULL if all are settled. */
static Slab *nearest_of(const Slabs *slabs)
{
    Slab *nearest = NULL;
    for (Slab *slab = slabs->at; slab < slabs->at + slabs->count; slab++)
        if (!slab->settled && (!nearest || slab->distance < nearest->distance))
            nearest = slab;
    return nearest;
}

/* Leaves the slabs measured from where it ends. */
static vec3 step_out(const Slabs *slabs)
{
    vec3 point = {0};
    measure(slabs, point);
    for (int i = 0; i < MOVES; i++) {
        const Slab *nearest = nearest_of(slabs);
        const float height = height_over(nearest, point);
        if (height >= 0 && nearest->distance >= 0.95f * CLEARANCE)
            break;
        point = add3(point, scale3(nearest->normal, CLEARANCE - height));
        measure(slabs, point);
    }
    return point;
}

static bool lies_along(const Slab *slab, const Slab *plane, float cosine, float gap)
{
    return dot(slab->normal, plane->normal) > cosine
           && absf(height_over(plane, slab->centre)) < gap;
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

static uint32_t fence_of(const Slab *wall)
{
    const float offset = -dot(wall->centre, wall->normal), scale = 1 / maxf(absf(offset), 1);
    return signed_bytes(scale3(wall->normal, scale))
           | signed_bytes(vec3(offset * scale, 0, 0)) << 24;
}

static void settle_by(const Slabs *slabs, const Slab *wall, float gap)
{
    for (Slab *slab = slabs->at; slab < slabs->at + slabs->count; slab++)
        slab->settled |= lies_along(slab, wall, 0.7f, gap)
                         || (wall->area >= LEAST_WALL && height_over(wall, slab->centre) < CLOSE);
}

/* Adds to `count` walls, from the nearest, and returns how many there are. */
static size_t add_walls(Slab *walls, size_t count, const Slabs *slabs, vec3 point, float gap)
{
    for (Slab *slab = slabs->at; slab < slabs->at + slabs->count; slab++)
        slab->settled = height_over(slab, point) <= 0 || largest(slab->centre) > FENCED;
    for (size_t i = 0; i < count; i++)
        settle_by(slabs, &walls[i], gap);
    for (int i = 0; i < TRIES && count < PROBE_FENCES; i++) {
        Slab *seed = nearest_of(slabs);
        if (!seed)
            break;
        walls[count] = wall_through(slabs, seed);
        seed->settled = true;
        settle_by(slabs, &walls[count], gap);
        count += walls[count].area >= LEAST_WALL;
    }
    return count;
}

/* `floor` is the height of the ground. */
static Site site_among(uint32_t *fences, const Slabs *slabs, float floor)
{
    const vec3 moved = slabs->count > 0 ? step_out(slabs) : vec3(0, 0, 0);
    const bool buried = moved.y < floor || length(moved) > REACH;
    Slab walls[PROBE_FENCES];
    size_t count = 0;
    if (slabs->count > 0 && !buried)
        count = add_walls(walls, add_walls(walls, 0, slabs, moved, LOOSE), slabs, moved, CLOSE);
    for (size_t i = 0; i < PROBE_FENCES; i++)
        fences[i] = i < count ? fence_of(&walls[i]) : NO_FENCE;
    return (Site){moved, buried ? SETTING_BURIED : slabs->count > 0 ? SETTING_NEAR : SETTING_OPEN};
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
            find_slabs(&slabs, shell, position, grid->spacing, err);
            sites[i] = site_among(probes[i].fences, &slabs, (ground - position.y) / grid->spacing);
        }
        free(slabs.at);
    }
    return !err->failed;
}
