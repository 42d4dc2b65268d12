#include "bake/beacons.h"

#include "base/memory.h"

typedef struct Ember {
    Facet *facet;
    Box box;
    float power;
} Ember;

typedef struct Embers {
    Ember *at;
    size_t count, capacity;
    Box box;
    float power;
} Embers;

/* `corner` is that of its cell, in cells. */
static void add_cell(Embers *embers, const Shell *shell, uint32_t cell, vec3 corner, Error *err)
{
    const ShellGrid *grid = &shell->grid;
    for (uint32_t i = cell >> CELL_COUNT_BITS, left = bits_of(cell, 0, CELL_COUNT_BITS); left > 0;
         i++, left--) {
        const Surfel *surfel = &shell->parts.surfels[i];
        Facet *facet = &shell->parts.facets[i];
        const float glow = length(rgb9e5_unpack(surfel->glow));
        if (glow == 0 || surfel->flags & SURFEL_UNLIT
            || !RESERVE(embers->at, embers->capacity, embers->count + 1, err))
            continue;
        const Box own = {facet_corner(facet->low), facet_corner(facet->high)};
        const vec3 size = box_size(own);
        embers->at[embers->count++] =
            (Ember){facet,
                    {add3(grid->corner, scale3(add3(corner, own.min), grid->cell)),
                     add3(grid->corner, scale3(add3(corner, own.max), grid->cell))},
                    glow * dot(size, size) * grid->cell * grid->cell};
    }
}

static void add_shell(Embers *embers, const Shell *shell, Error *err)
{
    for (int z = 0; z < shell->size[2]; z += 4)
        for (int y = 0; y < shell->size[1]; y += 4)
            for (int x = 0; x < shell->size[0]; x += 4) {
                const size_t brick = shell_brick(shell, x, y, z);
                const uint32_t *cell = shell->parts.cells + shell->firsts[brick];
                for (uint64_t bits = shell->bricks[brick]; bits; bits &= bits - 1)
                    add_cell(embers, shell, *cell++,
                             add3(vec3((float)x, (float)y, (float)z), shell_first_cell(bits)), err);
            }
}

static Embers group_of(Ember *first, size_t count)
{
    Embers group = {first, count, .box = BOX_EMPTY};
    for (const Ember *ember = first; ember < first + count; ember++) {
        group.box = box_join(group.box, ember->box);
        group.power += ember->power;
    }
    return group;
}

/* Cuts a group across the middle of its longest side, and returns the far part. */
static Embers halve(Embers *group)
{
    const vec3 size = box_size(group->box);
    const float longest = box_longest(group->box);
    const vec3 axis = size.x == longest   ? vec3(1, 0, 0)
                      : size.y == longest ? vec3(0, 1, 0)
                                          : vec3(0, 0, 1);
    const float middle = dot(add3(group->box.min, group->box.max), axis);
    size_t kept = 0;
    for (Ember *ember = group->at; ember < group->at + group->count; ember++)
        if (dot(add3(ember->box.min, ember->box.max), axis) < middle) {
            const Ember other = group->at[kept];
            group->at[kept++] = *ember;
            *ember = other;
        }
    kept = kept == 0 || kept == group->count ? group->count / 2 : kept;
    const Embers rest = group_of(group->at + kept, group->count - kept);
    *group = group_of(group->at, kept);
    return rest;
}

/* Rays at a large, bright box leave the most noise. NULL if none is worth cutting. */
static Embers *worst_of(Embers *groups, size_t count, float size)
{
    Embers *worst = NULL;
    float most = 0;
    for (Embers *group = groups; group < groups + count; group++) {
        const float longest = box_longest(group->box), need = longest * sqrtf(sqrtf(group->power));
        if (group->count > 1 && longest > size && need > most) {
            worst = group;
            most = need;
        }
    }
    return worst;
}

bool beacons_find(Beacon *beacons, uint32_t *count, Shell *shells, size_t shell_count, float size,
                  Error *err)
{
    Embers all = {0}, groups[BEACON_LIMIT];
    for (size_t i = 0; i < shell_count; i++)
        add_shell(&all, &shells[i], err);
    *count = 0;
    if (all.count > 0)
        groups[(*count)++] = group_of(all.at, all.count);
    for (Embers *worst = NULL; *count < BEACON_LIMIT && (worst = worst_of(groups, *count, size));)
        groups[(*count)++] = halve(worst);

    for (uint32_t i = 0; i < *count; i++) {
        const vec3 reach = scale3(box_size(groups[i].box), 0.5f);
        beacons[i] = (Beacon){add3(groups[i].box.min, reach), reach, .power = groups[i].power};
        for (size_t k = 0; k < groups[i].count; k++)
            groups[i].at[k].facet->high |= (i + 1) << 24;
    }
    free(all.at);
    return !err->failed;
}
