/* An invocation queues one pane of a sighting, unless it lies behind the horizon: the deepest mark
 * of each tile. Nothing depends on the order of the queue. */
#version 460
#include "prelude.glsl"

#include "view/marks.glsl"
#include "view/sightings.h"

layout(local_size_x = CULL_BLOCK) in;
ARGUMENTS(MarchArguments, args);

uint sighting_of(uint pane)
{
    uint low = 0u, high = args.sighting_count;
    while (high - low > 1u) {
        const uint middle = (low + high) >> 1;
        const bool reached = args.sightings.at[middle].first_pane <= pane;
        low = reached ? middle : low;
        high = reached ? high : middle;
    }
    return low;
}

bool is_hidden(uvec2 first, uvec2 last, float nearest)
{
    const uint across = (args.views.at[0].width - 1u >> HORIZON_SHIFT) + 1u;
    uint deepest = 0u;
    [[unroll]] for (uint i = 0u; i < 9u; i++)
    {
        const uvec2 tile = min((first >> HORIZON_SHIFT) + uvec2(i % 3u, i / 3u),
                               min(first + PANE_SIDE - 1u, last) >> HORIZON_SHIFT);
        deepest = max(deepest, args.horizon.at[tile.y * across + tile.x]);
    }
    return deepest < mark_high(nearest * args.views.at[0].depth_scale, 0u);
}

void main()
{
    const uint pane = min(THREAD_INDEX, args.pane_count - 1u), number = sighting_of(pane);
    const Sighting sighting = args.sightings.at[number];
    const uvec2 corner = pixel_unpack(sighting.first), last = pixel_unpack(sighting.last);
    const uint across = (last.x - corner.x) / PANE_SIDE + 1u, own = pane - sighting.first_pane;
    const uvec2 first = corner + PANE_SIDE * uvec2(own % across, own / across);
    if (THREAD_INDEX >= args.pane_count || is_hidden(first, last, sighting.nearest))
        return;

    const uint place = atomicAdd(args.work.at[0].count, 1u);
    args.panes.at[place] = Pane(number, first.y << 16 | first.x);
    atomicMax(args.work.at[0].groups.x, min(place + 1u, GROUPS_IN_ROW));
    atomicMax(args.work.at[0].groups.y, place / GROUPS_IN_ROW + 1u);
}
