/* Blocks of 4 x 4 texels, in the compressed formats that GPUs read. Texels run in rows. */
#pragma once

#include "base/shared.h"

enum { BLOCK_SIDE = 4, BLOCK_TEXELS = 16 };

typedef struct Block {
    vec3 texels[BLOCK_TEXELS];
    uint32_t used; /* a bit for each texel that matters */
} Block;

typedef struct Bc1 {
    uint16_t ends[2];
    uint32_t indices;
} Bc1;

/* Of the unsigned kind. */
typedef struct Bc6h {
    uint8_t bytes[16];
} Bc6h;

/* Texels are in the units of an end: red and blue run from 0 to 31, and green, which has a bit
 * more, in half steps to 31.5. */
Bc1 bc1_encode(const Block *block);
void bc1_decode(Block *out, Bc1 code);

/* Texels run from 0 to 65504. */
Bc6h bc6h_encode(const Block *block);

/* False unless it is in one of the modes that bc6h_encode() writes: 1, 2, 6, 10, 11 and 12. */
bool bc6h_is_known(const Bc6h *code);
void bc6h_decode(Block *out, const Bc6h *code);

/* A cast of colour shows more than the same error in all three channels. */
static inline float block_error(vec3 apart)
{
    const float warm = apart.x - apart.y, cool = apart.z - apart.y;
    return dot(apart, apart) + 2 * (warm * warm + cool * cool);
}

/* What both encoders need: a line through some of a block's texels. */
typedef struct BlockLine {
    vec3 middle, axis;
    float along, across; /* the sums of their squared distances from the middle, in two parts */
} BlockLine;

BlockLine block_line(const Block *block, uint32_t members);

/* The two ends whose `levels` equal steps serve those texels best. */
void block_ends(vec3 ends[2], const Block *block, uint32_t members, int levels);
