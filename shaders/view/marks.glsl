/* A view's target holds a 64-bit mark for each pixel, and the least mark wins. From the top: 24
 * bits of depth, 23 of slot in the list of visible clusters, 8 of splat and 9 to spare. */
#ifndef MARKS_GLSL
#define MARKS_GLSL

#include "view/lists.h"

/* The high word where nothing was drawn. */
const uint NO_MARK = 0xffffffffu;

/* Depth is a float with 5 bits of exponent, from 2^-31 to 2, and 19 of fraction. */
const uint LEAST_DEPTH_BITS = (127u - 31u) << 23;

/* `splat` is the slot, above 8 bits of splat. */
uint mark_high(float scaled_depth, uint splat)
{
    const uint bits = floatBitsToUint(clamp(scaled_depth, 4.66e-10, 1.999)) - LEAST_DEPTH_BITS;
    return (bits << 4 & 0xffffff00u) | splat >> 23;
}

uint64_t mark_of(uint high, uint splat)
{
    return packUint2x32(uvec2(splat << 9, high));
}

uint mark_splat(uint64_t mark)
{
    return uint(mark >> 9) & 0x7fffffffu;
}

/* Whether there is a surface to shade. */
bool mark_is_shown(uint high)
{
    return high != NO_MARK && high != MASKED;
}

bool mark_is_bricks(uint64_t mark)
{
    return uint(mark >> 32) != NO_MARK && mark_splat(mark) >> 8 >= SLOT_BRICKS;
}

bool mark_is_wall(uint64_t mark)
{
    return (mark_splat(mark) >> 8 & ~7u) == SLOT_WALLS;
}

/* A splat, a stroke or bricks: its texel names its instance. */
bool mark_is_model(uint64_t mark)
{
    const uint slot = mark_splat(mark) >> 8;
    return slot < SLOT_LIMIT || slot == SLOT_STROKE || mark_is_bricks(mark);
}

/* Of a mark of bricks, or of a wall. */
uint mark_instance(uint64_t mark)
{
    return bits_of(uint(mark), 0u, MARK_INSTANCE_BITS);
}

/* Times the view's depth_scale. Where nothing was drawn, it is beyond all that was. */
float mark_depth(uint high)
{
    return uintBitsToFloat((high >> 4) + LEAST_DEPTH_BITS);
}

uint mark_high_at(Longs target, uint pixel)
{
    return Words(target).at[2u * pixel + 1u];
}

#endif
