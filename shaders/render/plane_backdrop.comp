/* An invocation writes one texel of what lies behind the scene: the sky, or the studio's wall. */
#version 460
#include "prelude.glsl"

#include "light/sky.glsl"
#include "texel.glsl"

layout(local_size_x = PASS_GROUP) in;
ARGUMENTS(BackdropArguments, args);

/* A grey wall with a pool of light behind the subject, on the side away from the key. */
vec3 studio_wall(vec2 place)
{
    const vec2 apart = (place - vec2(0.54, 0.46)) * vec2(2.1, 1.6);
    return mix(vec3(0.085, 0.090, 0.104), vec3(0.335, 0.325, 0.315),
               exp(-1.25 * dot(apart, apart)));
}

void main()
{
    View view = args.views.at[VIEW_NOW];
    const uint pitch = plane_pitch(args.width);
    const uvec2 texel = uvec2(THREAD_INDEX % pitch, THREAD_INDEX / pitch);
    if (texel.y >= args.height)
        return;
    const vec2 place = (vec2(texel) + 0.5) / vec2(args.width, args.height);
    const Ray ray = view_ray(view, place * vec2(view.width, view.height) - 0.5, vec2(0.0));
    const vec3 sky = sky_radiance(args.sky, normalize(axes_apply(view.axes, ray.direction)),
                                  args.blur + 0.7 / view.focal);
    args.backdrop.at[THREAD_INDEX] =
        texel.x < args.width ? rgb9e5_pack(mix(sky, studio_wall(place), args.studio)) : 0u;
}
