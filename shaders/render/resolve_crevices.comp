/* An invocation adds to its pixel's texel the baked occlusion of the splat that won it. */
#version 460
#include "prelude.glsl"

#include "tile.glsl"
#include "view/load.glsl"

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const Place place = listed_place(view);
    const uint splat = place.inside ? mark_splat(view.target.at[place.index]) : NO_MARK;
    if (splat >> 8 >= SLOT_LIMIT)
        return;
    const Entry entry = args.visible.at[splat >> 8];
    const uint64_t address = args.occlusions.at[entry.owner >> VIEW_BITS];
    if (address == 0ul)
        return;

    Words words = Words(address);
    const uint stored = words.at[words.at[entry.cluster] + (splat & 0xffu)];
    const vec4 own = unpackSnorm4x8(stored);
    const vec3 turned =
        axes_apply(load_instance(args.instances, entry.owner >> VIEW_BITS).to_world.axes, own.xyz);
    const vec3 moment = turned * (length(own.xyz) / max(length(turned), 1e-30));

    /* The least negative mean stands for none, so that the word is not zero. */
    const uint word = packSnorm4x8(vec4(moment, own.w));
    args.texels.at[place.index].hidden = stored == NO_OCCLUSION ? 0u
                                         : word == 0u           ? 0xff000000u
                                                                : word;
}
