/* An invocation measures the room around one empty brick of a grid. Three dispatches, along x, y
 * and z, build up the distance to the nearest brick that is not empty, by its largest coordinate.
 * Each reads only what the one before it wrote. */
#version 460
#include "prelude.glsl"

#include "grid.glsl"
#include "view/lists.h"

layout(local_size_x = CULL_BLOCK) in;
ARGUMENTS(RoomArguments, args);

/* As far as the axes so far can tell. */
uint room_so_far(uint index)
{
    const uvec2 brick = uvec2(args.bricks.at[2u * index], args.bricks.at[2u * index + 1u]);
    if (args.axis == 0u)
        return brick == uvec2(0u) || is_measured(brick) ? MOST_ROOM : 0u;
    return is_measured(brick) ? room_along(brick, args.axis - 1u) : 0u;
}

void main()
{
    const uint index = THREAD_INDEX;
    if (index >= args.total)
        return;
    const uint place = index / args.stride % args.count;
    uint room = room_so_far(index);
    if (room == 0u)
        return;
    for (uint apart = 1u; apart < room; apart++) {
        if (place >= apart)
            room = min(room, max(apart, room_so_far(index - apart * args.stride)));
        if (place + apart < args.count)
            room = min(room, max(apart, room_so_far(index + apart * args.stride)));
    }
    args.bricks.at[2u * index + 1u] |= MEASURED << 16 | room << 4u * args.axis;
}
