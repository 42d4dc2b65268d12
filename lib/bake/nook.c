#include "bake/nook.h"

/* What lies before or behind a slab is sought this many cells from it. */
static const float STEP = 1.1f;
/* Solids may overlap, so slabs may face into one. A region is taken to be a solid if the backs that
 * it touches have this share of the area of the fronts. */
static const float SOLID_BACKS = 0.25f;

/* For each z and y, a bit for each x. */
typedef struct Region {
    uint16_t rows[NOOK_CELLS][NOOK_CELLS];
} Region;

typedef struct Niche {
    int x, y, z;
} Niche;

/* The outermost cells are never free, and stand for all beyond. */
static Niche niche_at(const Slabs *slabs, vec3 point, vec3 way, float cells)
{
    const vec3 at = add3(scale3(sub3(point, slabs->corner), 1 / slabs->cell), scale3(way, cells));
    return (Niche){shell_clamp(at.x, NOOK_CELLS), shell_clamp(at.y, NOOK_CELLS),
                   shell_clamp(at.z, NOOK_CELLS)};
}

static Niche before(const Slabs *slabs, const Slab *slab, float cells)
{
    return niche_at(slabs, slab->centre, slab->normal, cells);
}

static bool holds(const Region *region, Niche niche)
{
    return region->rows[niche.z][niche.y] >> niche.x & 1;
}

static bool is_free(const Slabs *slabs, Niche niche)
{
    return slabs->free[niche.z][niche.y] >> niche.x & 1;
}

static bool is_within(const Slabs *slabs, Niche niche)
{
    return slabs->within[0] >> niche.x & slabs->within[1] >> niche.y & slabs->within[2] >> niche.z
           & 1;
}

/* All the free cells that a free one leads to. */
static Region region_about(const Slabs *slabs, Niche niche)
{
    Region region = {0};
    uint16_t(*rows)[NOOK_CELLS] = region.rows;
    rows[niche.z][niche.y] = (uint16_t)(1 << niche.x);
    for (bool grew = true; grew;) {
        grew = false;
        for (int z = 1; z < NOOK_CELLS - 1; z++)
            for (int y = 1; y < NOOK_CELLS - 1; y++) {
                const uint16_t own = rows[z][y];
                rows[z][y] = slabs->free[z][y]
                             & (own | own << 1 | own >> 1 | rows[z][y - 1] | rows[z][y + 1]
                                | rows[z - 1][y] | rows[z + 1][y]);
                grew |= rows[z][y] != own;
            }
    }
    return region;
}

/* Whether it stops short of the edge of reach, on every side. */
static bool is_pocket(const Slabs *slabs, const Region *region)
{
    uint16_t inner[3];
    for (int axis = 0; axis < 3; axis++)
        inner[axis] = slabs->within[axis] & slabs->within[axis] << 1 & slabs->within[axis] >> 1;
    for (int z = 0; z < NOOK_CELLS; z++)
        for (int y = 0; y < NOOK_CELLS; y++)
            if (region->rows[z][y] & ~(inner[1] >> y & inner[2] >> z & 1 ? inner[0] : 0))
                return false;
    return true;
}

/* Whether it is one side of a wall so thin that what lies behind it is past the other. */
static bool is_thin(const Slabs *slabs, const Slab *slab)
{
    for (const Slab *other = slabs->at; other < slabs->at + slabs->count; other++)
        if (largest_part(sub3(other->centre, slab->centre)) < 1.3f * slabs->cell
            && dot(other->normal, slab->normal) < -0.3f)
            return true;
    return false;
}

static bool is_solid(const Slabs *slabs, const Region *region)
{
    float fronts = 0, backs = 0;
    for (const Slab *slab = slabs->at; slab < slabs->at + slabs->count; slab++)
        fronts += holds(region, before(slabs, slab, STEP)) ? slab->area : 0;
    for (const Slab *slab = slabs->at;
         slab < slabs->at + slabs->count && backs <= SOLID_BACKS * fronts; slab++)
        backs +=
            holds(region, before(slabs, slab, -STEP)) && !is_thin(slabs, slab) ? slab->area : 0;
    return backs > SOLID_BACKS * fronts;
}

static void mark_all(const Slabs *slabs, const Region *region, Outlook outlook)
{
    for (Slab *slab = slabs->at; slab < slabs->at + slabs->count; slab++)
        if (holds(region, before(slabs, slab, STEP)))
            slab->outlook = outlook;
}

bool nook_explore(const Slabs *slabs, vec3 point)
{
    const vec3 away = slabs_nearest(slabs)->normal;
    Niche start = niche_at(slabs, point, away, 0);
    for (int step = 1; step < 4 && !is_free(slabs, start); step++)
        start = niche_at(slabs, point, away, 0.5f * (float)step);
    if (!is_free(slabs, start))
        return !is_within(slabs, start);
    const Region home = region_about(slabs, start);
    mark_all(slabs, &home, OUTLOOK_HOME);

    for (Slab *slab = slabs->at; slab < slabs->at + slabs->count; slab++) {
        const Niche niche = before(slabs, slab, STEP);
        if (slab->outlook != OUTLOOK_UNKNOWN || !is_within(slabs, niche))
            continue;
        slab->outlook = OUTLOOK_NOTHING;
        if (!is_free(slabs, niche))
            continue;
        const Region region = region_about(slabs, niche);
        mark_all(slabs, &region,
                 is_pocket(slabs, &region) || is_solid(slabs, &region) ? OUTLOOK_NOTHING
                                                                       : OUTLOOK_ABROAD);
    }
    return !is_pocket(slabs, &home);
}
