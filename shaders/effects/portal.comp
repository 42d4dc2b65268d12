/* opening.glsl, for a doorway that shows its view just as it is. */
#version 460
#include "prelude.glsl"

#include "effects/shapes.h"

const bool RELAYS = true, CLEAR = true;
const uint SIDES = 1u;
#include "opening.glsl"

BUFFER(Doorways, Doorway);
Doorway door = Doorways(args.effect).at[0];

float opening_depth(Glance glance)
{
    const vec3 eye = transform_apply(door.to_own, glance.ray.origin);
    const vec3 way = axes_apply(door.to_own.axes, glance.ray.direction);
    const float depth = max(eye.z, 0.0) / max(-way.z, 1e-20);
    const bool met = way.z < 0.0 && eye.z > -door.lead
                     && all(lessThanEqual(abs(eye.xy + depth * way.xy), vec2(1.0)));
    return met ? depth : NEVER;
}

Face opening_face(Glance glance, float depth)
{
    const vec2 place = vec2(ivec2(glance.pixel));
    return Face(-normalize(glance.ray.direction), vec3(0.0), 0.0, 1.0, vec2[](place, place));
}

Passed opening_light(Glance glance, Texel texel, Beyond first, Beyond second)
{
    return Passed(first.light, 0u);
}

Track opening_track(Glance glance, Texel texel, Beyond beyond)
{
    return track_through(beyond, NEVER);
}
