/* An invocation writes where one quad of pixels was in the picture before, and how far its history
 * can be trusted, from the texels. */
#version 460
#include "prelude.glsl"

#include "track.glsl"

layout(local_size_x = PASS_GROUP) in;
ARGUMENTS(MotionArguments, args);

void main()
{
    Record record = args.record.at[0];
    View view = record.views[VIEW_SAMPLE];
    const uint quad = THREAD_INDEX, across = plane_pitch(view.width) / QUAD;
    const uint y = quad / across, first = (quad - y * across) * QUAD;
    if (y >= view.height)
        return;

    uvec4 motions = uvec4(0u);
    uint approaches = 0u, weights = 0u;
    for (uint i = 0u; i < QUAD; i++) {
        uint motion = 0u;
        if (first + i < view.width) {
            const uint index = y * view.width + first + i;
            const Track track = track_at(record, uvec2(first + i, y),
                                         was_seen(view, index, record.sums.at[index].a), NEVER);
            motion = motion_pack(track.motion);
            approaches |= approach_pack(track.approach) << 8u * i;
            weights |= share_pack(track.trust) << 8u * i;
        }
        motions = uvec4(motions.yzw, motion);
    }
    Quads(args.motion).at[quad] = motions;
    args.approach.at[quad] = approaches;
    if (args.weighed != 0u)
        args.weight.at[quad] = weights;
}
