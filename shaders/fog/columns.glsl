/* What the passes that fill the grid share. A workgroup takes a square of columns in one layer. */
#include "cell.glsl"

layout(local_size_x = FOG_GROUP) in;
ARGUMENTS(FroxelArguments, args);

/* The invocation's column, which may lie outside the grid, and its layer. */
ivec3 own_column(FogGrid grid)
{
    const uvec2 tiles = (uvec2(grid.view.width, grid.view.height) + FOG_TILE - 1u) / FOG_TILE;
    const uint row = group_index() / tiles.x, layer = row / tiles.y;
    const uvec2 tile = uvec2(group_index() - row * tiles.x, row - layer * tiles.y);
    return ivec3(
        tile * FOG_TILE
            + uvec2(gl_LocalInvocationIndex % FOG_TILE, gl_LocalInvocationIndex / FOG_TILE),
        layer);
}
