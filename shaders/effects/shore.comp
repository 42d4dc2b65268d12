/* From a slab of voxels to a ShoreMap, in three passes that FEATURES numbers. An invocation takes a
 * cell. The first two find the exact distance to the nearest voxel of the slab's top layer, along
 * rows and then columns; the third smooths away its steps, and finds its slope. */
#version 460
#include "prelude.glsl"

#include "effects/water.h"
#include "view/grid.glsl"

layout(local_size_x = SHORE_GROUP) in;
ARGUMENTS(ShoreArguments, args);

const int BRICKS_ASIDE = SHORE_CELLS / 4;
const float BINOMIAL[5] = float[](0.0625, 0.25, 0.375, 0.25, 0.0625);

ivec2 held(ivec2 cell)
{
    return clamp(cell, ivec2(0), ivec2(args.width, args.height) - 1);
}

float distance_at(ivec2 cell)
{
    cell = held(cell);
    return uintBitsToFloat(args.from.at[cell.y * int(args.width) + cell.x]);
}

/* The four voxels of a row that lie in a cell's brick. */
uint voxels_about(ivec2 cell)
{
    const uint brick = grid_brick(ivec3(held(cell), 0), ivec2(args.width, args.height) >> 2);
    return cell == held(cell) ? args.from.at[2u * brick] >> 4 * (cell.y & 3) & 15u : 0u;
}

float along_row(ivec2 cell)
{
    uint left = 0u, right = 0u;
    UNROLL
    for (int i = 0; i <= BRICKS_ASIDE; i++) {
        left |= voxels_about(cell - ivec2(4 * i, 0)) << 28 - 4 * i;
        right |= voxels_about(cell + ivec2(4 * i, 0)) << 4 * i;
    }
    const int own = cell.x & 3;
    return float(
        min(min(31 - findMSB(left << 3 - own), findLSB(right >> own | 1u << 31)), SHORE_CELLS));
}

float along_column(ivec2 cell)
{
    float least = float(SHORE_CELLS * SHORE_CELLS);
    for (int y = 1 - SHORE_CELLS; y < SHORE_CELLS; y++) {
        const float x = distance_at(cell + ivec2(0, y));
        least = min(least, x * x + float(y * y));
    }
    return sqrt(least);
}

uint smoothed(ivec2 cell)
{
    vec3 sum = vec3(0.0);
    UNROLL
    for (int i = 0; i < 25; i++) {
        const ivec2 step = ivec2(i % 5, i / 5) - 2;
        sum += BINOMIAL[i % 5] * BINOMIAL[i / 5] * distance_at(cell + step) * vec3(step, 1.0);
    }
    return packSnorm4x8(vec4(sum.xy, 0.0, 0.0)) | quantise(sum.z / SHORE_CELLS, 65535.0) << 16;
}

void main()
{
    const uint runs = (args.width + SHORE_GROUP - 1u) / SHORE_GROUP, row = group_index() / runs;
    const ivec2 cell =
        ivec2((group_index() - row * runs) * SHORE_GROUP + gl_LocalInvocationIndex, row);
    const uint found = FEATURES == 0u   ? floatBitsToUint(along_row(cell))
                       : FEATURES == 1u ? floatBitsToUint(along_column(cell))
                                        : smoothed(cell);
    if (cell == held(cell))
        args.to.at[cell.y * int(args.width) + cell.x] = found;
}
