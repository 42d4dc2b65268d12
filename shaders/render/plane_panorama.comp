/* An invocation writes one texel of the backdrop: a panorama, as the lens blurs it. */
#version 460
#include "prelude.glsl"

#include "light/texture.glsl"
#include "texel.glsl"

layout(local_size_x = PASS_GROUP) in;
ARGUMENTS(PanoramaArguments, args);

const float GOLDEN_SHARE = 0.381966; /* of a turn; it spreads points evenly over a disc */

void main()
{
    View view = args.views.at[VIEW_NOW];
    const uint pitch = plane_pitch(args.width);
    const uvec2 texel = uvec2(THREAD_INDEX % pitch, THREAD_INDEX / pitch);
    if (texel.y >= args.height)
        return;
    const vec2 place = (vec2(texel) + 0.5) / vec2(args.width, args.height);
    const Ray ray = view_ray(view, place * vec2(view.width, view.height) - 0.5, vec2(0.0));

    vec3 sum = vec3(0.0);
    for (int i = 0; i < args.taps; i++) {
        const vec2 lens =
            in_disc(vec2((float(i) + 0.5) / float(args.taps), fract(float(i) * GOLDEN_SHARE)));
        const vec3 way =
            normalize(axes_apply(view.axes, ray.direction + vec3(args.blur * lens, 0.0)));
        sum += panorama_radiance(args.panorama.texture, axes_project(args.panorama.axes, way));
    }
    args.backdrop.at[THREAD_INDEX] =
        texel.x < args.width ? rgb9e5_pack(sum * args.panorama.gain / float(args.taps)) : 0u;
}
