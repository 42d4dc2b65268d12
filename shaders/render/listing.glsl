/* An invocation adds one tile to the first of the lists that any of its pixels asks for. Nothing
 * depends on the order of a list. */
#include "tile.glsl"

const uint NO_LIST = TILE_LISTS;

/* Each pass defines this. */
uint list_for(View view, uint index);

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const uint across = tiles_along(view.width);
    const uvec2 tile = uvec2(THREAD_INDEX % across, THREAD_INDEX / across);
    const ivec2 first = tile_corner(view, tile);
    const int width = int(view.width), end = min(first.y + int(TILE_SIDE), int(view.height));

    uint list = NO_LIST;
    for (int y = max(first.y, 0); y < end && list != TILES_LIT; y++) {
        UNROLL
        for (int x = 0; x < int(TILE_SIDE); x++)
            list = min(list, list_for(view, uint(y * width + clamp(first.x + x, 0, width - 1))));
    }
    const uint room = across * tiles_along(view.height);
    if (list != NO_LIST)
        list_tile(Works(uint64_t(args.tile_work) + list * Work_bytes),
                  Words(uint64_t(args.tiles) + 4u * list * room), tile.y << 16 | tile.x);
}
