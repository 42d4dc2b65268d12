/* opening.glsl, for a level sheet of water. */
#version 460
#include "prelude.glsl"

#include "effects/water.h"

const bool RELAYS = false, CLEAR = false;
#include "opening.glsl"

#include "fresnel.glsl"

BUFFER(Sheets, Sheet);

const float WATER_INDEX = 1.33;

float opening_depth(Glance glance)
{
    const Sheet sheet = Sheets(args.effect).at[0];
    const vec3 eye = transform_apply(sheet.to_own, glance.ray.origin);
    const vec3 way = axes_apply(sheet.to_own.axes, glance.ray.direction);
    const float depth = eye.y / max(-way.y, 1e-20);
    return way.y < 0.0 && eye.y > 0.0 && all(lessThanEqual(abs(eye.xz + depth * way.xz), vec2(1.0)))
               ? depth
               : NEVER;
}

Face opening_face(Glance glance, float depth)
{
    const vec2 place = vec2(ivec2(glance.pixel));
    return Face(vec3(0.0, 1.0, 0.0), vec3(0.0), 0.9, 1.0, vec2[](place, place), 0.0);
}

Passed opening_light(Glance glance, Texel texel, Beyond mirrored, Beyond beneath)
{
    const float cosine = -dot(normalize(glance.ray.direction), normal_unpack(texel.normal));
    return Passed(mix(beneath.light, mirrored.light, fresnel(cosine, WATER_INDEX)), WATER_MIRROR);
}

Track opening_track(Glance glance, Texel texel, Beyond beyond)
{
    return track_through(beyond, NEVER);
}

vec3 opening_afterglow(Glance glance, Texel texel)
{
    return vec3(0.0);
}
