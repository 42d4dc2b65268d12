/* What every shader of this folder starts from: its place in a grid, and packed pixels. Memory
 * moves 64 bits at a time where it can, since lavapipe pays by the access, not by the byte. */
#include "prelude.glsl"

#include "post/arguments.h"

layout(local_size_x = POST_GROUP) in;

/* The top left cell of the invocation's block, as grid_run() deals them; false past the end. */
bool find_block(out ivec2 corner, Grid grid, uint across, uint down)
{
    const uint in_row = grid.pitch / across, row = THREAD_INDEX / in_row;
    corner = ivec2((THREAD_INDEX - row * in_row) * across, row * down);
    return corner.y < grid.height;
}

/* The same for blocks of one cell, but false in the padding too. */
bool find_cell(out ivec2 place, Grid grid)
{
    return find_block(place, grid, 1, 1) && place.x < grid.width;
}

uint cell_of(Grid grid, ivec2 place)
{
    return uint(place.y) * grid.pitch + uint(place.x);
}

ivec2 held_inside(Grid grid, ivec2 place)
{
    return clamp(place, ivec2(0), ivec2(grid.width, grid.height) - 1);
}

/* The cell at a place, or the nearest that is inside the grid. */
uint cell_near(Grid grid, ivec2 place)
{
    return cell_of(grid, held_inside(grid, place));
}

float largest(vec3 v)
{
    return max(v.x, max(v.y, v.z));
}

/* From 0 to 1, and close to blue noise over the picture: Roberts's R2 sequence, folded. */
float pattern_at(ivec2 place)
{
    return abs(float(int(uint(place.x) * 3242174889u + uint(place.y) * 2447445414u)))
           / 2147483648.0;
}

vec2 floats_load(Longs longs, uint i)
{
    return uintBitsToFloat(unpackUint2x32(longs.at[i]));
}

void floats_store(Longs longs, uint i, vec2 value)
{
    longs.at[i] = packUint2x32(floatBitsToUint(value));
}

vec4 pixel_load(Longs pixels, uint cell)
{
    return vec4(floats_load(pixels, 2 * cell), floats_load(pixels, 2 * cell + 1));
}

void pixel_store(Longs pixels, uint cell, vec4 pixel)
{
    floats_store(pixels, 2 * cell, pixel.rg);
    floats_store(pixels, 2 * cell + 1, pixel.ba);
}

vec4 halves_load(Longs longs, uint i)
{
    const uvec2 words = unpackUint2x32(longs.at[i]);
    return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y));
}

void halves_store(Longs longs, uint i, vec4 value)
{
    value = clamp(value, -65504, 65504);
    longs.at[i] = packUint2x32(uvec2(packHalf2x16(value.xy), packHalf2x16(value.zw)));
}

uint byte_load(Words bytes, uint cell)
{
    return bits_of(bytes.at[cell / 4], cell % 4 * 8, 8);
}
