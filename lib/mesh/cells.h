/* The cells between the samples of bricks. A brick has the 64 cells whose corner 0 is one of its
 * samples, numbered as those are. */
#pragma once

#include "brick/bricks.h"
#include "mesh/cases.h"

#define NO_BRICK UINT32_MAX

/* What is kept of a brick. Masks have a bit for each sample or cell. */
typedef struct Patch {
    uint64_t inside;
    uint64_t active;       /* the cells that have vertices */
    uint64_t more[2];      /* the two bits of how many more than one they have */
    uint32_t first_vertex; /* counted from its tile's */
    uint8_t place[3];      /* in its tile */
} Patch;

typedef struct Tile {
    const struct Tile *near[27]; /* by x + 3y + 9z, each from 0 for the one before; may be NULL */
    uint32_t first, count;       /* of its bricks */
    uint32_t first_vertex, vertex_count, quad_count;
    uint16_t slots[TILE_BRICKS]; /* by place: 0 for no brick, or its number in the tile, plus 1 */
} Tile;

typedef struct Cells {
    Patch *patches; /* one for each brick */
    Tile *tiles;
    size_t tile_count;
} Cells;

/* Fills a zeroed one, all but the counts of vertices and quads, and the masks of cells. */
bool cells_set(Cells *cells, const Bricks *bricks, Error *err);

void cells_free(Cells *cells);

/* The brick at a place, which is at most one tile outside `*tile`; that becomes the brick's own. */
static inline uint32_t tile_find(const Tile **tile, int32_t x, int32_t y, int32_t z)
{
    const Tile *own = *tile = (*tile)->near[13 + (x >> 4) + 3 * (y >> 4) + 9 * (z >> 4)];
    const uint32_t slot = own ? own->slots[(x & 15) | (y & 15) << 4 | (z & 15) << 8] : 0;
    return slot ? own->first + slot - 1 : NO_BRICK;
}

/* A sample's number in its brick, from its place in voxels. */
static inline uint32_t sample_at(int32_t x, int32_t y, int32_t z)
{
    return (uint32_t)((x & 3) | (y & 3) << 2 | (z & 3) << 4);
}

/* A brick with the seven that its cells reach, numbered as corners are. */
typedef struct Block {
    const Tile *tiles[8];
    uint32_t bricks[8];
    const Patch *patches[8]; /* a zeroed one where there is no brick */
    uint64_t corners[8];     /* the cells that have this corner inside */
    uint64_t whole;          /* the cells that have all their corners */
} Block;

/* A block's span is the samples that its own cells touch, by x + 5y + 25z. */
enum { SPAN = BRICK_SIZE + 1, SPAN_SAMPLES = SPAN * SPAN * SPAN };

/* The samples in the span, of the brick at a corner of the block. */
static inline uint64_t span_mask(uint32_t corner)
{
    return (corner & 1 ? brick_low_face(0) : UINT64_MAX)
           & (corner & 2 ? brick_low_face(1) : UINT64_MAX)
           & (corner & 4 ? brick_low_face(2) : UINT64_MAX);
}

/* From a cell's corner 0 to another. */
static inline uint32_t span_step(uint32_t corner)
{
    return (corner & 1) + SPAN * (corner >> 1 & 1) + SPAN * SPAN * (corner >> 2);
}

static inline uint32_t span_index(uint32_t corner, uint32_t sample)
{
    return BRICK_SIZE * span_step(corner) + sample + (sample >> 2) + SPAN * (sample >> 4);
}

/* From the masks of a block's bricks, makes the mask of its cells for each corner. */
static inline void masks_at_corners(uint64_t masks[8])
{
    UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        UNROLL
        for (uint32_t i = 0; i < 8; i++)
            if (i >> axis & 1)
                masks[i] = brick_step(masks[i ^ 1u << axis], masks[i], axis);
    }
}

static inline void block_find(Block *block, const Cells *cells, const Tile *tile, uint32_t brick)
{
    static const Patch absent;
    const uint8_t *place = cells->patches[brick].place;
    uint64_t present[8];
    UNROLL
    for (int32_t i = 0; i < 8; i++) {
        block->tiles[i] = tile;
        const uint32_t found = block->bricks[i] = tile_find(
            &block->tiles[i], place[0] + (i & 1), place[1] + (i >> 1 & 1), place[2] + (i >> 2));
        block->patches[i] = found == NO_BRICK ? &absent : &cells->patches[found];
        block->corners[i] = block->patches[i]->inside;
        present[i] = found == NO_BRICK ? 0 : UINT64_MAX;
    }
    masks_at_corners(block->corners);
    masks_at_corners(present);
    block->whole = UINT64_MAX;
    UNROLL
    for (uint32_t i = 0; i < 8; i++)
        block->whole &= present[i];
}

/* The cells whose last edge along an axis is crossed. Each has the quad that goes round it. */
static inline uint64_t block_quads(const Block *block, uint32_t axis)
{
    return (block->corners[7 ^ 1u << axis] ^ block->corners[7]) & block->whole;
}

/* Whether the cell next to one of a brick's, across `face`, is pinched at that face. */
bool cells_meet_pinched(const Cells *cells, const Tile *tile, const Patch *patch, uint32_t cell,
                        uint32_t face);

/* A cell's place in `cases`. Two cells that are pinched at the same face both take the opposite
 * case, which parts the corners there (Wenger, "Isosurfaces", 2013). */
static inline uint32_t block_case(const Block *block, const Cells *cells, uint32_t cell)
{
    uint32_t signs = 0;
    UNROLL
    for (uint32_t i = 0; i < 8; i++)
        signs |= (uint32_t)(block->corners[i] >> cell & 1) << i;
    const uint32_t face = cases[signs].pinched_face;
    const bool parts = face != NO_FACE
                       && cells_meet_pinched(cells, block->tiles[0], block->patches[0], cell, face);
    return parts ? signs ^ 0xff : signs;
}
