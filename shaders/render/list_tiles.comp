/* An invocation adds one tile to a list if any of its pixels shows anything; or, with flags as its
 * features, an instance that has one. Nothing depends on the order of a list. */
#version 460
#include "prelude.glsl"

#include "tile.glsl"

const uint NO_LIST = TILE_LISTS;

uint list_for(View view, uint index)
{
    if (FEATURES == 0u)
        return mark_is_shown(mark_high_at(view.target, index)) ? TILES_LIT : NO_LIST;
    const uint64_t mark = view.target.at[index];
    if (!HAS(LIST_SOLIDS | LIST_SORTED)) {
        const uint number = instance_shown(index, mark);
        return number != NO_INSTANCE && HAS(args.instances.at[number].flags) ? TILES_LIT : NO_LIST;
    }
    uint list = mark_is_shown(uint(mark >> 32)) ? TILES_LIT : NO_LIST;
    if (mark_splat(mark) >> 8 == SLOT_OPENING && HAS(LIST_SOLIDS))
        list = NO_LIST;
    if (mark_splat(mark) >> 8 == SLOT_OPENING && HAS(LIST_SORTED)) {
        const uvec2 words = unpackUint2x32(Longs(args.texels).at[4u * index + 2u]);
        list = (words.y & OWNER_RELAYED) == OWNER_RELAYED     ? TILES_RELAYED
               : material_glow(Material(0u, words.x)) <= -1.0 ? TILES_GLAZED
                                                              : TILES_LIT;
    }
    return list;
}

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
