#include "mesh/cells.h"

#include "base/memory.h"

_Static_assert(TILE_SIDE == 16, "tile_find() shifts by four");

static void set_tile(Cells *cells, const Bricks *bricks, size_t index)
{
    const BrickTile *source = &bricks->tiles[index];
    Tile *tile = &cells->tiles[index];
    *tile = (Tile){.first = source->first, .count = source->count};
    for (int32_t i = 0; i < 27; i++) {
        const int32_t *at = source->place;
        const BrickTile *near =
            bricks_find_tile(bricks, at[0] + i % 3 - 1, at[1] + i / 3 % 3 - 1, at[2] + i / 9 - 1);
        tile->near[i] = near ? &cells->tiles[near - bricks->tiles] : NULL;
    }
    for (uint32_t i = 0; i < tile->count; i++) {
        const Brick *brick = bricks_at(bricks, tile->first + i);
        const uint32_t x = brick_place_in_tile(brick, 0), y = brick_place_in_tile(brick, 1);
        const uint32_t z = brick_place_in_tile(brick, 2);
        cells->patches[tile->first + i] =
            (Patch){brick_inside(brick), .place = {(uint8_t)x, (uint8_t)y, (uint8_t)z}};
        tile->slots[x | y << 4 | z << 8] = (uint16_t)(i + 1);
    }
}

bool cells_set(Cells *cells, const Bricks *bricks, Error *err)
{
    cells->patches = memory_array(bricks->count, sizeof *cells->patches, err);
    cells->tiles = memory_array(bricks->tile_count, sizeof *cells->tiles, err);
    if (!cells->patches || !cells->tiles)
        return false;
    cells->tile_count = bricks->tile_count;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < cells->tile_count; i++)
        set_tile(cells, bricks, i);
    return true;
}

void cells_free(Cells *cells)
{
    free(cells->patches);
    free(cells->tiles);
    *cells = (Cells){0};
}

/* The sample is given in voxels from the tile's first. */
static bool is_inside(const Cells *cells, const Tile *tile, int32_t x, int32_t y, int32_t z)
{
    const uint32_t brick = tile_find(&tile, x >> 2, y >> 2, z >> 2);
    return brick != NO_BRICK && cells->patches[brick].inside >> sample_at(x, y, z) & 1;
}

bool cells_meet_pinched(const Cells *cells, const Tile *tile, const Patch *patch, uint32_t cell,
                        uint32_t face)
{
    int32_t at[3];
    for (uint32_t axis = 0; axis < 3; axis++)
        at[axis] = BRICK_SIZE * patch->place[axis] + (int32_t)bits_of(cell, 2 * axis, 2);
    at[face / 2] += face & 1 ? 1 : -1;

    uint32_t signs = 0;
    for (int32_t i = 0; i < 8; i++)
        signs |= (uint32_t)is_inside(cells, tile, at[0] + (i & 1), at[1] + (i >> 1 & 1),
                                     at[2] + (i >> 2))
                 << i;
    return cases[signs].pinched_face == (face ^ 1);
}
