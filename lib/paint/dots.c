#include "paint/dots.h"

#include "base/memory.h"
#include "base/random.h"
#include "splat/cut.h"

typedef struct Cell {
    int32_t x, y, z;
} Cell;

static int32_t cell_along(float place, float side)
{
    return (int32_t)floorf(clampf(place / side, -1e9f, 1e9f));
}

static Cell cell_of(vec3 point, float side)
{
    return (Cell){cell_along(point.x, side), cell_along(point.y, side), cell_along(point.z, side)};
}

static uint32_t hash_of(Cell cell)
{
    return random_hash((uint32_t)cell.x * 0xd1b54a33u + (uint32_t)cell.y * 0xabc98389u
                       + (uint32_t)cell.z * 0x8cb92ba7u);
}

uint32_t cell_hash(vec3 point, float side)
{
    return hash_of(cell_of(point, side));
}

void order_by_key(uint32_t *order, uint32_t *starts, const uint32_t *keys, uint32_t count,
                  uint32_t key_count)
{
    memset(starts, 0, (key_count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++)
        starts[keys[i]]++;
    for (uint32_t key = 0; key < key_count; key++)
        starts[key + 1] += starts[key];
    for (uint32_t i = count; i-- > 0;)
        order[--starts[keys[i]]] = i;
}

static Dot dot_of(const Splat *splat, float voxel)
{
    const uint32_t colour = splat->material.colour;
    return (Dot){
        .position = splat->position,
        .normal = normal_unpack(splat->normal),
        .colour = {byte_fraction(colour, 0), byte_fraction(colour, 1), byte_fraction(colour, 2)},
        .material = splat->material,
        .radius = shape_radius(splat->shape) * voxel,
        .two_sided = splat->shape & SPLAT_TWO_SIDED,
    };
}

static bool index_splats(Dots *dots, const Points *points, float voxel, Error *err)
{
    dots->count = (uint32_t)points->count;
    while (dots->mask < dots->count / 4)
        dots->mask = 2 * dots->mask + 1;
    dots->at = memory_array(dots->count, sizeof *dots->at, err);
    dots->order = memory_array(dots->count, sizeof *dots->order, err);
    dots->starts = memory_array(dots->mask + 2, sizeof *dots->starts, err);
    dots->pins = memory_array(dots->count, sizeof *dots->pins, err);
    uint32_t *keys = memory_array(dots->count, sizeof *keys, err);
    if (dots->at && dots->order && dots->starts && dots->pins && keys) {
#pragma omp parallel for schedule(static) if (dots->count > 10000)
        for (uint32_t i = 0; i < dots->count; i++) {
            dots->at[i] = dot_of(&points->splats[i], voxel);
            keys[i] = cell_hash(dots->at[i].position, dots->reach) & dots->mask;
        }
        order_by_key(dots->order, dots->starts, keys, dots->count, dots->mask + 1);
#pragma omp parallel for schedule(static) if (dots->count > 10000)
        for (uint32_t i = 0; i < dots->count; i++) {
            const vec3 position = dots->at[dots->order[i]].position;
            dots->pins[i] = (Pin){position, cell_hash(position, dots->reach)};
        }
    }
    free(keys);
    return !err->failed;
}

bool dots_of_model(Dots *dots, const Model *model, float voxel, int level, float reach, Error *err)
{
    Points points = {0};
    *dots = (Dots){.reach = reach};
    const bool ok =
        cut_model(&points, model, level, err) && index_splats(dots, &points, voxel, err);
    points_free(&points);
    return ok;
}

static void add_cell(Near *near, const Dots *dots, uint32_t cell, vec3 centre, float reach)
{
    const uint32_t *start = &dots->starts[cell & dots->mask];
    const uint32_t end = LESSER(start[1], start[0] + 4 * NEAR_LIMIT);
    uint32_t count = near->count;
    for (uint32_t i = start[0]; i < end && count < NEAR_LIMIT; i++) {
        const vec3 apart = sub3(dots->pins[i].position, centre);
        near->at[count] = dots->order[i];
        count += (uint32_t)(dots->pins[i].cell == cell) & (dot(apart, apart) <= reach * reach);
    }
    near->count = count;
}

void dots_near(Near *near, const Dots *dots, vec3 centre, float reach)
{
    const vec3 all_round = vec3(reach, reach, reach);
    const Cell first = cell_of(sub3(centre, all_round), dots->reach);
    const Cell last = cell_of(add3(centre, all_round), dots->reach);
    near->count = 0;
    for (int32_t z = first.z; z <= LESSER(last.z, first.z + 2); z++)
        for (int32_t y = first.y; y <= LESSER(last.y, first.y + 2); y++)
            for (int32_t x = first.x; x <= LESSER(last.x, first.x + 2); x++)
                add_cell(near, dots, hash_of((Cell){x, y, z}), centre, reach);
}

void dots_free(Dots *dots)
{
    free(dots->at);
    free(dots->order);
    free(dots->starts);
    free(dots->pins);
    *dots = (Dots){0};
}
