/* The light of a panorama, as sky.glsl gives that of a plain sky. */
#ifndef PANORAMA_GLSL
#define PANORAMA_GLSL

#include "sky.glsl"
#include "texture.glsl"

/* One of the directions that matte gets its light from. `dither` picks among the nearest normals.
 */
vec3 panorama_aim(Words aims, vec3 normal, vec2 u, vec2 dither)
{
    const ivec2 own =
        min(ivec2((octahedron_from(normal) + 1.0) * (0.5 * float(AIM_NORMALS - 1u)) + dither),
            int(AIM_NORMALS) - 1);
    const ivec2 aim = ivec2(u * float(AIM_SIDE));
    return normal_unpack(
        aims.at[((own.y * int(AIM_NORMALS) + own.x) * int(AIM_SIDE) + aim.x) * int(AIM_SIDE)
                + aim.y]);
}

/* As sample_sky(), with two more numbers from 0 to 1. */
SkySample sample_panorama(Lightings lighting, Surface surface, Finish finish, vec2 u, float choice,
                          vec2 dither)
{
    const Axes axes = lighting.at[0].panorama.axes;
    const vec3 gain = lighting.at[0].panorama.gain, normal = axes_project(axes, surface.normal);
    const Lobe lobe = coat_lobe(surface, finish);
    const int last = int(PANORAMA_LEVELS) - 1,
              level = clamp(int(log2(finish.roughness) + float(last) + dither.x), 0, last);
    const vec3 matte =
        finish.matte * gain * panorama_radiance(lighting.at[0].panorama.levels[last], normal);
    vec3 coat = vec3(0.0);
    if (luminance(finish.coat) > 0.0)
        coat = finish.coat * gain
               * panorama_radiance(lighting.at[0].panorama.levels[level],
                                   axes_project(axes, lobe.axis));

    /* The ground, the coat and the matte part each get the ray as often as they give the light. */
    const SkyLight ground =
        SkyLight(vec3(0.0, 1.0, 0.0), vec3(0.0), lighting.at[0].panorama.ground, 0.0);
    const SkySample from_ground = sample_sky(ground, surface, finish, u, dither.y);
    const vec3 open = matte + coat + from_ground.open;
    const float along = choice * luminance(open);
    const vec3 direction =
        along < luminance(matte)
            ? axes_apply(axes, panorama_aim(lighting.at[0].panorama.aims, normal, u, dither))
        : along < luminance(matte + coat) ? about_mirror(surface, finish, u)
                                          : from_ground.direction;
    return SkySample(open, coat + from_ground.coat, above_surface(surface, direction));
}

#endif
