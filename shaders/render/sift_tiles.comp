/* Lists tiles as LIST_SOLIDS or LIST_SORTED asks; or, with flags as its features, those that show
 * an instance that has one. */
#version 460
#include "prelude.glsl"

#include "listing.glsl"

uint list_for(View view, uint index)
{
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
