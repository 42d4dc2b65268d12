/* An invocation finds the deepest mark in one tile of the view. After a sketch, it clears what is
 * not masked.
 */
#version 460
#include "prelude.glsl"

#include "marks.glsl"

layout(local_size_x = CULL_BLOCK) in;
ARGUMENTS(DrawArguments, args);

void main()
{
    View view = args.views.at[0];
    const uint side = 1u << HORIZON_SHIFT, across = (view.width + side - 1u) / side;
    const uvec2 first = uvec2(THREAD_INDEX % across, THREAD_INDEX / across) * side;
    uint deepest = 0u;
    for (uint y = first.y; y < min(first.y + side, view.height) && deepest != NO_MARK; y++) {
        [[unroll]] for (uint x = 0u; x < side; x++) deepest = max(
            deepest, mark_high_at(view.target, y * view.width + min(first.x + x, view.width - 1u)));
    }
    if (first.y < view.height)
        args.horizon.at[THREAD_INDEX] = deepest;

    const uvec2 end =
        args.sift == SIFT_SKETCH ? min(first + side, uvec2(view.width, view.height)) : first;
    for (uint y = first.y; y < end.y; y++)
        for (uint x = first.x; x < end.x; x++)
            if (mark_high_at(view.target, y * view.width + x) != MASKED)
                view.target.at[y * view.width + x] = ~0ul;
}
