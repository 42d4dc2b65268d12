/* An invocation gives its pixel the colour of the underlay, if a splat shows there between the
 * strokes of an instance that has one. Under sprigs it takes their mean colour, and so stands in
 * for those that are too small to draw. */
#version 460
#include "prelude.glsl"

#include "paint.glsl"

/* Where strokes are too small to draw, this share stands for the gaps between them. */
const float DISTANT_SHARE = 0.08;
/* The gaps themselves are stained a little by what was painted about them. */
const float BARE_SHARE = 0.85;

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const uint index = THREAD_INDEX;
    if (index >= view.width * view.height)
        return;
    const uint64_t mark = view.target.at[index];
    if (mark_splat(mark) >> 8 >= SLOT_LIMIT && !mark_is_bricks(mark))
        return;

    const Texel texel = args.texels.at[index];
    Subject subject = subject_of(view, bits_of(texel.owner, 0u, OWNER_INSTANCE_BITS));
    const float presence = presence_at(subject, subject.look.spacing, texel.depth, 0.0);
    const float share =
        subject.look.underlaid
        * mix(DISTANT_SHARE * subject.look.presence, BARE_SHARE, pow(presence + 1e-6, 8.0));
    const vec2 blue_grain = unpackHalf2x16(texel.blue_grain);
    const vec3 stain = mix(vec3(1.0), subject.look.sprig.tone,
                           has_sprigs(subject.look) ? subject.look.presence : 0.0);
    const vec3 colour = mix(vec3(unpackHalf2x16(texel.red_green), blue_grain.x) * stain,
                            subject.look.underlay, share);
    args.texels.at[index].red_green = packHalf2x16(colour.rg);
    args.texels.at[index].blue_grain = packHalf2x16(vec2(colour.b, blue_grain.y));
}
