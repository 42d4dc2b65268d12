#include "bake/slabs.h"

#include "base/memory.h"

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
