/* The bricks stream: each frame is a run of chunks, one for each tile of 16 x 16 x 16 bricks that
 * has any. Neither the tiles nor the bricks in them have a special order. */
#pragma once

#include "brick/brick.h"
#include "stream/reader.h"
#include "stream/writer.h"

enum {
    TAG_BRICKS = TAG('B', 'R', 'I', 'K'),
    TILE_SIDE = 16, /* in bricks */
    TILE_BRICKS = TILE_SIDE * TILE_SIDE * TILE_SIDE,
    BRICKS_MARGIN = 8, /* a brick's centre lies within this many voxels of the head's box */
};

#define BRICKS_BYTES_LIMIT 8000000000 /* in one frame */

typedef struct BrickTile {
    int32_t place[3];      /* in tiles */
    uint32_t first, count; /* in Bricks.starts */
} BrickTile;

/* One frame. It may be empty. No two bricks have one place. */
typedef struct Bricks {
    uint32_t *words;  /* the chunks, end to end */
    uint32_t *starts; /* each brick's first word */
    BrickTile *tiles; /* sorted by z, then y, then x */
    size_t word_count, count, tile_count, crossing_count;
    size_t word_capacity, capacity, tile_capacity;
} Bricks;

/* Replaces what `bricks` holds with the current frame, using its memory again. */
bool bricks_read(Bricks *bricks, StreamReader *reader, Error *err);

/* NULL if no tile has that place. */
const BrickTile *bricks_find_tile(const Bricks *bricks, int32_t x, int32_t y, int32_t z);

/* Fails, saying that a frame passes BRICKS_BYTES_LIMIT. */
bool bricks_refuse(const char *name, int32_t frame, Error *err);

void bricks_free(Bricks *bricks);

static inline const Brick *bricks_at(const Bricks *bricks, size_t index)
{
    return (const Brick *)(bricks->words + bricks->starts[index]);
}

/* Its place within its tile on an axis, from 0 to TILE_SIDE - 1. */
static inline uint32_t brick_place_in_tile(const Brick *brick, uint32_t axis)
{
    return (uint32_t)brick_place(brick->xy, brick->z_counts, axis) % TILE_SIDE;
}

/* Where its sample 0 lies, in voxels, less BRICK_OFFSET. */
static inline vec3 brick_corner(const Brick *brick)
{
    return vec3((float)(BRICK_SIZE * brick_place(brick->xy, brick->z_counts, 0)),
                (float)(BRICK_SIZE * brick_place(brick->xy, brick->z_counts, 1)),
                (float)(BRICK_SIZE * brick_place(brick->xy, brick->z_counts, 2)));
}

static inline float brick_distance(const Brick *brick, uint32_t sample)
{
    return brick_distance_unpack(((const uint8_t *)brick->distances)[sample]);
}

/* The mask of those of 64 stored distances that are above zero. */
static inline uint64_t bytes_outside(const uint32_t distances[16])
{
    uint64_t outside = 0;
    UNROLL
    for (size_t i = 0; i < 8; i++) {
        uint64_t bytes = 0;
        memcpy(&bytes, distances + 2 * i, sizeof bytes);
        /* The product gathers the top bits of the bytes. */
        outside |= (bytes & 0x8080808080808080u) * 0x0002040810204081u >> 56 << 8 * i;
    }
    return outside;
}

/* The mask of the samples that are inside the solid. */
static inline uint64_t brick_inside(const Brick *brick)
{
    return ~bytes_outside(brick->distances);
}

/* The mask of the samples whose edge along an axis has a crossing. */
static inline uint64_t brick_crossed_edges(const Brick *brick, uint64_t inside, uint32_t axis)
{
    return brick_crossed(inside, brick->beyond[axis / 2] >> 16 * (axis % 2), axis);
}

static inline uint32_t brick_crossing(const Brick *brick, uint32_t crossing)
{
    return ((const uint32_t *)brick)[BRICK_HEAD_WORDS + crossing];
}

static inline Material brick_material(const Brick *brick, uint32_t crossing)
{
    const uint32_t *words = (const uint32_t *)brick;
    return (Material){words[brick_colour_word(brick->z_counts, crossing)],
                      words[brick_finish_word(brick->z_counts, crossing)]};
}

/* Writes a splat for each crossing, at most BRICK_EDGES, and returns how many. */
uint32_t brick_splats(Splat *out, const Brick *brick, float voxel);
