/* An invocation lights its pixel's texel, and adds the result to the sums. */
#version 460
#include "prelude.glsl"

#include "light/light.glsl"
#include "tile.glsl"

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const Place place = listed_place(view);
    if (!is_marked(view, place))
        return;
    const Texel texel = args.texels.at[place.index];
    const Ray ray = world_ray(view, place.pixel);
    const Surface surface = surface_of(texel, ray);
    const Lit lit = light_surface(args.lighting, view, surface, -normalize(ray.direction),
                                  pixel_serial(place.pixel, view.serial));

    vec4 seen = vec4((texel.owner & OWNER_UNLIT) != 0u ? surface.albedo * (1.0 + surface.glow)
                                                       : lit.shadowed,
                     1.0);
    if ((texel.owner & OWNER_SHADOWS_ONLY) != 0u)
        seen = vec4(0.0, 0.0, 0.0,
                    luminance(lit.open - lit.shadowed) / max(luminance(lit.open), 1e-20));
    args.sums.at[place.index] += seen;
}
