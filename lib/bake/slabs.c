#include "bake/slabs.h"

#include "base/memory.h"

typedef uint16_t Nook[NOOK_CELLS][NOOK_CELLS];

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

static bool is_within(const Slabs *slabs, float corner)
{
    return absf(corner + 0.5f * slabs->cell) <= SLAB_REACH + 0.25f * slabs->cell;
}

/* The row that holds a point, and its bit there, which is zero if it lies outside. */
static uint16_t place_of(size_t *y, size_t *z, const Slabs *slabs, vec3 point)
{
    const vec3 at = scale3(sub3(point, slabs->corner), 1 / slabs->cell);
    *y = (size_t)shell_clamp(at.y, NOOK_CELLS);
    *z = (size_t)shell_clamp(at.z, NOOK_CELLS);
    return (uint16_t)((largest_part(point) < SLAB_REACH) << shell_clamp(at.x, NOOK_CELLS));
}

static void clear_cells(Slabs *slabs)
{
    const float corner[3] = {slabs->corner.x, slabs->corner.y, slabs->corner.z};
    memset(slabs->within, 0, sizeof slabs->within);
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < NOOK_CELLS; i++)
            slabs->within[axis] |=
                (uint16_t)(is_within(slabs, corner[axis] + (float)i * slabs->cell) << i);
    for (int z = 0; z < NOOK_CELLS; z++)
        for (int y = 0; y < NOOK_CELLS; y++)
            slabs->free[z][y] =
                slabs->within[1] >> y & slabs->within[2] >> z & 1 ? slabs->within[0] : 0;
}

/* `brick` is its corner, in cells from the slabs' own. */
static void add_brick(Slabs *slabs, const Shell *shell, size_t index, vec3 brick, Error *err)
{
    const uint32_t *cell = shell->parts.cells + shell->firsts[index];
    for (uint64_t bits = shell->bricks[index]; bits; bits &= bits - 1, cell++) {
        const vec3 at = add3(brick, shell_first_cell(bits)),
                   corner = add3(slabs->corner, scale3(at, slabs->cell));
        const Facet *facets = shell->parts.facets + (*cell >> CELL_COUNT_BITS);
        const uint32_t count = bits_of(*cell, 0, CELL_COUNT_BITS);
        if (!is_within(slabs, corner.x) || !is_within(slabs, corner.y)
            || !is_within(slabs, corner.z)
            || !RESERVE(slabs->at, slabs->capacity, slabs->count + count, err))
            continue;
        for (const Facet *facet = facets; facet < facets + count; facet++) {
            if (byte_fraction(facet->plane, 3) < 0.6f)
                continue;
            if (slabs->count == 0)
                clear_cells(slabs);
            slabs->at[slabs->count++] = slab_of(*facet, corner, slabs->cell);
            slabs->free[(int)at.z][(int)at.y] &= (uint16_t) ~(1 << (int)at.x);
        }
    }
}

void slabs_find(Slabs *slabs, const Shell *shell, vec3 position, float spacing, Error *err)
{
    const vec3 at = scale3(sub3(position, shell->grid.corner), 1 / shell->grid.cell);
    const float half = NOOK_CELLS / 2.0f;
    const vec3 first = {roundf(at.x) - half, roundf(at.y) - half, roundf(at.z) - half};
    slabs->count = 0;
    slabs->cell = shell->grid.cell / spacing;
    slabs->corner = scale3(sub3(first, at), slabs->cell);

    const Box box = box_grown((Box){at, at}, SLAB_REACH / slabs->cell);
    const int *size = shell->size;
    for (int z = shell_clamp(box.min.z, size[2]) & ~3; z <= shell_clamp(box.max.z, size[2]); z += 4)
        for (int y = shell_clamp(box.min.y, size[1]) & ~3; y <= shell_clamp(box.max.y, size[1]);
             y += 4)
            for (int x = shell_clamp(box.min.x, size[0]) & ~3; x <= shell_clamp(box.max.x, size[0]);
                 x += 4)
                add_brick(slabs, shell, shell_brick(shell, x, y, z),
                          sub3(vec3((float)x, (float)y, (float)z), first), err);
}

void slabs_measure(const Slabs *slabs, vec3 point)
{
    for (Slab *slab = slabs->at; slab < slabs->at + slabs->count; slab++) {
        const float height = slab_height(slab, point);
        const vec3 foot = sub3(point, scale3(slab->normal, height));
        const vec3 aside = sub3(min3(max3(foot, slab->box.min), slab->box.max), foot);
        slab->distance = sqrtf(height * height + dot(aside, aside)) + (height < 0 ? 0.02f : 0);
    }
}

Slab *slabs_nearest(const Slabs *slabs)
{
    Slab *nearest = NULL;
    for (Slab *slab = slabs->at; slab < slabs->at + slabs->count; slab++)
        if (!slab->settled && (!nearest || slab->distance < nearest->distance))
            nearest = slab;
    return nearest;
}

/* The outermost cells are never free. */
static void flood(Nook reached, const Slabs *slabs)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (int z = 1; z < NOOK_CELLS - 1; z++)
            for (int y = 1; y < NOOK_CELLS - 1; y++) {
                const uint16_t own = reached[z][y];
                reached[z][y] = slabs->free[z][y]
                                & (own | own << 1 | own >> 1 | reached[z][y - 1] | reached[z][y + 1]
                                   | reached[z - 1][y] | reached[z + 1][y]);
                grew |= reached[z][y] != own;
            }
    }
}

/* The free cells that a way leads to from beyond reach. */
static void flood_from_rim(Nook open, const Slabs *slabs)
{
    const uint16_t ends =
        (uint16_t)(slabs->within[0] & ~(slabs->within[0] << 1 & slabs->within[0] >> 1));
    for (int z = 1; z < NOOK_CELLS - 1; z++)
        for (int y = 1; y < NOOK_CELLS - 1; y++) {
            const bool inner = bits_of(slabs->within[1], (uint)y - 1, 3) == 7
                               && bits_of(slabs->within[2], (uint)z - 1, 3) == 7;
            open[z][y] = slabs->free[z][y] & (inner ? ends : UINT16_MAX);
        }
    flood(open, slabs);
}

bool slabs_explore(const Slabs *slabs, vec3 point)
{
    const vec3 away = slabs_nearest(slabs)->normal;
    Nook reached = {0}, open = {0};
    size_t y = 0, z = 0;
    uint16_t seed = 0;
    for (int step = 0; step < 4 && !seed; step++) {
        seed = place_of(&y, &z, slabs, add3(point, scale3(away, 0.5f * (float)step * slabs->cell)));
        seed = reached[z][y] = slabs->free[z][y] & seed;
    }
    flood(reached, slabs);
    flood_from_rim(open, slabs);
    const bool roomy = seed & open[z][y];
    for (Slab *slab = slabs->at; slab < slabs->at + slabs->count; slab++) {
        const uint16_t bit =
            place_of(&y, &z, slabs, add3(slab->centre, scale3(slab->normal, 1.1f * slabs->cell)));
        slab->foreign = open[z][y] & ~reached[z][y] & bit;
    }
    return roomy;
}
