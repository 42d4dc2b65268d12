/* An invocation sends one ray from its pixel's texel, and adds 1 to the sums if it gets away. */
#version 460
#include "prelude.glsl"

#include "light/occlusion.glsl"
#include "light/sky.glsl"
#include "pool.glsl"

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const Place place = listed_place(view);
    const bool marked = is_marked(view, place);
    const Texel texel = texel_at(place, marked);
    const Ray ray = world_ray(view, place.pixel);
    const Surface surface = surface_of(texel, ray);
    const uint serial = pixel_serial(place.pixel, view.serial);
    const vec3 direction =
        about_normal(surface.normal, in_disc(sequence_pair(serial, STRIDES_SKY)));

    float clear = sky_reaches(args.lighting, view, surface, direction,
                              sequence_pair(serial, STRIDES_STEP).x, marked);
    clear = pooled(view, marked, texel.depth, surface.normal, -normalize(ray.direction), clear);
    if (marked)
        add_to_sums(place, vec4((texel.owner & OWNER_RELAYED) == OWNER_RELAYED ? surface.albedo
                                                                               : vec3(clear),
                                1.0));
}
