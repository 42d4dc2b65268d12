#version 460
/* Reads links, and writes the longest streak of each tile. An invocation takes a tile. */
#include "streaks.glsl"

void main()
{
    ivec2 tile;
    if (!find_cell(tile, args.tiles))
        return;
    /* Links spread a thing's motion over three pixels, so every other one is enough. */
    vec2 longest = vec2(0);
    for (int y = 0; y < BLUR_TILE; y += 2)
        for (int x = 0; x < BLUR_TILE; x += 2)
            longest = longer(longest, mover_at(tile * BLUR_TILE + ivec2(x, y)).streak);
    floats_store(args.fastest, cell_of(args.tiles, tile), longest);
}
