/* An invocation adds to the sums the light of the halos that one pixel's ray passes through. */
#version 460
#include "prelude.glsl"

#include "fog/halo.glsl"
#include "veil.glsl"

struct Sight {
    Ray ray; /* of unit length */
    float end, pixel;
    uint serial;
    uvec2 bodies;
};

vec3 halo_seen(uint index, LampSet lamps, Medium medium, Sight sight)
{
    Reader r = reader_at(uint64_t(args.halos), index, Halo_bytes);
    const Halo halo = Halo(read_uint(r), read_float(r), read_float(r), read_uint(r));
    float middle;
    const vec3 light = halo_along(middle, medium, halo, load_lamp(lamps, halo.lamp), sight.ray,
                                  sight.end, sight.pixel, sight.serial);
    return HAS(VEIL_FOG)
               ? light * fog_passes(bodies_of(args.lighting), sight.bodies, sight.ray, middle)
               : light;
}

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    LampSet lamps = args.lighting.at[0].lamps;
    Medium medium = args.lighting.at[0].medium;
    const uvec2 pixel = own_pixel(view);
    const bool inside = pixel.x < view.width && pixel.y < view.height;
    const uint index = inside ? pixel.y * view.width + pixel.x : 0u;
    const uint mark = mark_high_at(view.target, index);
    const uvec2 which = inside && mark != MASKED
                            ? sift(args.sieves, SIEVE_OF_HALOS, vec2(ivec2(pixel)))
                            : uvec2(0u);

    const Ray ray = world_ray(view, pixel);
    const float pace = length(ray.direction);
    const float start = min(view_start(view, pixel), view.far);
    const Sight sight =
        Sight(Ray(ray.origin + start * ray.direction, ray.direction / pace),
              mark == NO_MARK ? FOG_ENDLESS
                              : pace * max(mark_depth(mark) / view.depth_scale - start, 0.0),
              1.0 / view.focal, pixel_serial(pixel, view.serial),
              HAS(VEIL_FOG) ? sift(args.sieves, SIEVE_OF_BODIES, vec2(ivec2(pixel))) : uvec2(0u));
    vec3 light = vec3(0.0);
    FOR_EACH_BIT(i, which, light += halo_seen(i, lamps, medium, sight));
    if (which != uvec2(0u))
        add_to_sum(args.sums, index, vec4(light, 0.0));
}
