/* An invocation adds one tile to the list if any of its pixels holds a mark. Nothing depends on
 * the order of the list. */
#version 460
#include "prelude.glsl"

#include "tile.glsl"

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const uint across = (view.width + TILE_SIDE - 1u) / TILE_SIDE;
    const uvec2 tile = uvec2(THREAD_INDEX % across, THREAD_INDEX / across),
                first = tile * TILE_SIDE;

    uint least = NO_MARK;
    for (uint y = first.y; y < min(first.y + TILE_SIDE, view.height) && least == NO_MARK; y++) {
        [[unroll]] for (uint x = 0u; x < TILE_SIDE; x++) least = min(
            least, mark_high_at(view.target, y * view.width + min(first.x + x, view.width - 1u)));
    }
    if (least == NO_MARK)
        return;
    const uint count = atomicAdd(args.tile_work.at[0].count, 1u) + 1u;
    args.tiles.at[count - 1u] = tile.y << 16 | tile.x;
    atomicMax(args.tile_work.at[0].groups.x, min(count, GROUPS_IN_ROW));
    if (count > GROUPS_IN_ROW)
        atomicMax(args.tile_work.at[0].groups.y, (count - 1u) / GROUPS_IN_ROW + 1u);
}
