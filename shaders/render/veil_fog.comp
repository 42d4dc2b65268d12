/* An invocation takes what the sample shaded at one pixel, or the background if it saw nothing,
 * and adds it to the sums as it looks through the fog. It leaves `shaded` clear for the next. */
#version 460
#include "prelude.glsl"

#include "fog/fog.glsl"
#include "veil.glsl"

/* Alpha is sent in a byte, whose steps would show as bands in fog before a bright sky. */
float dithered(float alpha, uvec2 pixel)
{
    const float room = min(min(alpha, 1.0 - alpha), 0.5 / 255.0);
    return alpha + room * (2.0 * dithered_pair(pixel, args.picture, STRIDES_STEP).x - 1.0);
}

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    FogGrid grid = args.grid.at[0];
    FogBodies bodies = args.lighting.at[0].medium.bodies;
    const uvec2 pixel = own_pixel(view);
    const uvec2 which = sift(args.sieves, SIEVE_OF_BODIES, vec2(ivec2(pixel)));
    if (pixel.x >= view.width || pixel.y >= view.height)
        return;

    const uint index = pixel.y * view.width + pixel.x;
    Stop stop = Stop(FOG_ENDLESS, vec3(0.0));
    vec4 shaded = vec4(0.0);
    if (mark_high_at(view.target, index) != NO_MARK) {
        const Texel texel = load_texel(args.texels, index);
        stop = Stop(texel.depth, normal_unpack(texel.normal));
        shaded = sum_at(args.shaded, index);
        set_sum(args.shaded, index, vec4(0.0));
    } else if (args.first != 0u) {
        args.texels.at[index].depth = ONLY_FOG;
    }

    const vec4 fog = fog_along(grid, bodies, which, world_ray(view, pixel), stop,
                               dithered_pair(pixel, view.serial, STRIDES_SUN) - 0.5);
    vec4 seen = fog + (1.0 - fog.a) * shaded;
    seen.a = dithered(seen.a, pixel);
    set_sum(args.sums, index, sum_at(args.sums, index) + seen);
}
