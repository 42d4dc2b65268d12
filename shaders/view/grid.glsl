/* A grid of one-bit voxels is a parallel view: a cell is a pixel wide, and as deep. Each brick of
 * 4 x 4 x 4 cells is one 64-bit word. In both, x runs fastest and z slowest. */
#ifndef GRID_GLSL
#define GRID_GLSL

uint grid_brick(ivec3 cell, ivec2 bricks_across)
{
    const ivec3 brick = cell >> 2;
    return uint((brick.z * bricks_across.y + brick.y) * bricks_across.x + brick.x);
}

uint grid_bit(ivec3 cell)
{
    return uint((cell.x & 3) | (cell.y & 3) << 2 | (cell.z & 3) << 4);
}

/* An empty brick holds instead how many bricks away the nearest other is, in its high word, under a
 * chequer of cells that no surface makes. */
const uint MEASURED = 0xa55au, MOST_ROOM = 15u;

bool is_measured(uvec2 brick)
{
    return brick.x == 0u && brick.y >> 16 == MEASURED;
}

/* Counting only the axes up to this one. */
uint room_along(uvec2 brick, uint axis)
{
    return brick.y >> 4u * axis & MOST_ROOM;
}

#endif
