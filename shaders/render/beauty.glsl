/* An invocation lights its pixel's texel, and adds the result to the sums. */
#include "fog/fog.glsl"
#include "light/light.glsl"
#include "pool.glsl"

#include "contact.glsl"

const uint LIST = FEATURES >> TILES_SHIFT & 3u;

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const Place place = listed_place(view);
    const bool marked = is_marked(view, place);
    const Texel texel = texel_at(place, marked);
    const Ray ray = world_ray(view, place.pixel);
    Surface surface = surface_of(texel, ray);
    surface.shade = LIST == TILES_GLAZED ? 1.0 : surface.shade;
    const vec3 to_eye = -normalize(ray.direction);

    const bool shaded = LIST != TILES_RELAYED && marked && (texel.owner & OWNER_UNLIT) == 0u;
    const uint serial = pixel_serial(place.pixel, view.serial);
    Lit lit = light_surface(args.lighting, view, surface, to_eye, serial, shaded);
    if (HAS(LIGHT_PROBES) && lit.contact > 0.0)
        lit.clear = contact_clear(view, texel, surface, lit.contact, serial);
    vec3 light = lit.shadowed * min(2.0 + material_glow(Material(0u, texel.finish)), 1.0);
    if (LIST == TILES_LIT)
        light += lit.sky * pooled(view, shaded, texel.depth, surface.normal, to_eye, lit.clear);

    vec4 seen =
        vec4((shaded ? light : surface.albedo * (1.0 + surface.glow)) + light_through(texel), 1.0);
    if (LIST == TILES_LIT && (texel.owner & OWNER_SHADOWS_ONLY) != 0u)
        seen = vec4(0.0, 0.0, 0.0, luminance(lit.open - light) / max(luminance(lit.open), 1e-20));
    if (HAS(VEIL_FOG)) {
        /* The grid's columns already end at the ground. */
        const vec3 slant = (texel.owner & OWNER_GROUND) != 0u ? vec3(0.0) : surface.normal;
        const vec4 fog =
            fog_along(args.fog, sift(args.sieves, SIEVE_OF_BODIES, vec2(ivec2(place.pixel))), ray,
                      stop_on_surface(args.fog, view, place.pixel, texel.depth, slant));
        seen.rgb = (1.0 - fog.a) * seen.rgb + seen.a * fog.rgb;
    }
    if (marked)
        add_to_sums(place, seen);
}
