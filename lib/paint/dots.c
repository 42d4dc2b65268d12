#include "paint/dots.h"

#include "base/memory.h"
#include "base/random.h"
#include "splat/cut.h"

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
    while (dots->mask < dots->count / 8)
        dots->mask = 2 * dots->mask + 1;
    dots->at = memory_array(dots->count, sizeof *dots->at, err);
    dots->order = memory_array(dots->count, sizeof *dots->order, err);
    dots->starts = memory_array(dots->mask + 2, sizeof *dots->starts, err);
    dots->pins = memory_zeroed(DIVIDE_UP(dots->count, LANES), sizeof *dots->pins, err);
    uint32_t *keys = memory_array(2 * (size_t)dots->count, sizeof *keys, err);
    if (dots->at && dots->order && dots->starts && dots->pins && keys) {
        uint32_t *cells = keys + dots->count;
#pragma omp parallel for schedule(static) if (dots->count > 10000)
        for (uint32_t i = 0; i < dots->count; i++) {
            dots->at[i] = dot_of(&points->splats[i], voxel);
            cells[i] = cell_hash(dots->at[i].position, dots->reach);
            keys[i] = cells[i] & dots->mask;
        }
        order_by_key(dots->order, dots->starts, keys, dots->count, dots->mask + 1);
#pragma omp parallel for schedule(static) if (dots->count > 10000)
        for (uint32_t i = 0; i < dots->count; i++) {
            const vec3 position = dots->at[dots->order[i]].position;
            Pins *pins = &dots->pins[i / LANES];
            pins->x[i % LANES] = position.x;
            pins->y[i % LANES] = position.y;
            pins->z[i % LANES] = position.z;
            pins->cell[i % LANES] = cells[dots->order[i]];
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

/* A bit for each of the pins that is in the cell, and within reach. */
static uint32_t pins_near(const Pins *pins, uint32_t cell, vec3 centre, float reach)
{
    uint32_t found = 0;
    FOR_EACH_LANE (lane) {
        const vec3 apart = sub3(vec3(pins->x[lane], pins->y[lane], pins->z[lane]), centre);
        found |= (uint32_t)((pins->cell[lane] == cell) & (dot(apart, apart) <= reach * reach))
                 << lane;
    }
    return found;
}

static void add_cell(Near *near, const Dots *dots, uint32_t cell, vec3 centre, float reach)
{
    const uint32_t *start = &dots->starts[cell & dots->mask];
    const uint32_t end = LESSER(start[1], start[0] + 4 * NEAR_LIMIT);
    uint32_t count = near->count;
    for (uint32_t i = start[0]; i < end; i = (i / LANES + 1) * LANES) {
        uint32_t found = pins_near(&dots->pins[i / LANES], cell, centre, reach) >> i % LANES;
        found &= (1u << LESSER(end - i, LANES)) - 1;
        for (; found != 0 && count < NEAR_LIMIT; found &= found - 1)
            near->at[count++] = dots->order[i + (uint32_t)__builtin_ctz(found)];
    }
    near->count = count;
}

VECTORISED void dots_near(Near *near, const Dots *dots, vec3 centre, float reach)
{
    const vec3 all_round = vec3(reach, reach, reach);
    const Cell first = cell_of(sub3(centre, all_round), dots->reach);
    const Cell last = cell_of(add3(centre, all_round), dots->reach);
    uint32_t cells[27] = {0}, count = 0;
    for (int32_t z = first.z; z <= LESSER(last.z, first.z + 2); z++)
        for (int32_t y = first.y; y <= LESSER(last.y, first.y + 2); y++)
            for (int32_t x = first.x; x <= LESSER(last.x, first.x + 2); x++) {
                cells[count] = hash_of((Cell){x, y, z});
                const uint32_t *start = &dots->starts[cells[count] & dots->mask];
                count += start[0] < start[1];
            }
    near->count = 0;
    for (uint32_t i = 0; i < count; i++)
        add_cell(near, dots, cells[i], centre, reach);
}

void dots_free(Dots *dots)
{
    free(dots->at);
    free(dots->order);
    free(dots->starts);
    free(dots->pins);
    *dots = (Dots){0};
}
