#version 460
/* Reads each tile's longest streak, and writes the longest that may cross each tile. An invocation
 * takes a tile. */
#include "streaks.glsl"

/* Whether a streak that starts anywhere in a tile can enter another, this far away. */
bool crosses(vec2 streak, vec2 offset)
{
    const vec2 across = vec2(streak.y, -streak.x);
    return all(lessThanEqual(abs(offset), abs(streak) / 2 + BLUR_TILE))
           && abs(dot(offset, across)) <= BLUR_TILE * (abs(across.x) + abs(across.y));
}

void main()
{
    ivec2 tile;
    if (!find_cell(tile, args.tiles))
        return;
    const int reach = int(args.longest / (2 * BLUR_TILE)) + 1;
    const ivec2 low = held_inside(args.tiles, tile - reach),
                high = held_inside(args.tiles, tile + reach);
    vec2 longest = vec2(0);
    for (int y = low.y; y <= high.y; y++)
        for (int x = low.x; x <= high.x; x++) {
            const vec2 streak = floats_load(args.fastest, cell_of(args.tiles, ivec2(x, y)));
            if (crosses(streak, (ivec2(x, y) - tile) * BLUR_TILE))
                longest = longer(longest, streak);
        }
    floats_store(args.reaching, cell_of(args.tiles, tile), longest);
}
