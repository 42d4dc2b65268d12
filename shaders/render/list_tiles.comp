/* An invocation adds one tile to the list if any of its pixels shows anything; or, with
 * features, an instance that has one of those as a flag. Nothing depends on the order of the list.
 */
#version 460
#include "prelude.glsl"

#include "tile.glsl"

bool is_wanted(View view, uint index)
{
    if (FEATURES == 0u)
        return mark_is_shown(mark_high_at(view.target, index));
    const uint number = instance_shown(index, view.target.at[index]);
    return number != NO_INSTANCE && HAS(args.instances.at[number].flags);
}

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const uint across = tiles_along(view.width);
    const uvec2 tile = uvec2(THREAD_INDEX % across, THREAD_INDEX / across);
    const ivec2 first = tile_corner(view, tile);
    const int width = int(view.width), end = min(first.y + int(TILE_SIDE), int(view.height));

    bool shown = false;
    for (int y = max(first.y, 0); y < end && !shown; y++) {
        UNROLL
        for (int x = 0; x < int(TILE_SIDE); x++) {
            const uint index = uint(y * width + clamp(first.x + x, 0, width - 1));
            shown = is_wanted(view, index) ? true : shown;
        }
    }
    if (shown)
        list_tile(args.tile_work, args.tiles, tile.y << 16 | tile.x);
}
