/* Lamp shadows, as sun.glsl's but for a light that is near. The ray to a point `aside` from the
 * lamp's centre passes a blocker in the direction place + aside * parallax, where the parallax is
 * the blocker's distance from the surface over its distance from the lamp. */
#ifndef LAMP_SHADOW_GLSL
#define LAMP_SHADOW_GLSL

#include "light/lighting.h"
#include "surface.glsl"
#include "view/paraboloid.glsl"

/* The surface is lifted along its normal by this many texels and grains, to clear its own discs. */
const float LAMP_LIFT_TEXELS = 1.3, LAMP_LIFT_GRAINS = 0.9;

/* A surface, along the axes of a lamp's map and from the lamp. */
struct LampReceiver {
    LampMap map;
    vec3 place;
    vec3 normal;
    vec2 jitter; /* in texels */
    float plane; /* along the normal: what lies under this cannot block it */
    float depth; /* nor can what lies deeper than this */
};

struct LampTap {
    float parallax; /* zero if nothing blocks */
    float veil;     /* the opacity of the veil that is in the way, if any */
};

LampTap lamp_tap(LampReceiver receiver, vec3 direction)
{
    LampMap map = receiver.map;
    const bool back = direction.z < 0.0;
    const float side = float(int(map.side));
    const vec2 texel = floor(direction.xy * (map.focal / (length(direction) + abs(direction.z)))
                             + 0.5 * side + receiver.jitter);
    uvec2 words = uvec2(0u);
    if (uint(back) < map.count && min(texel.x, texel.y) >= 0.0 && max(texel.x, texel.y) < side)
        words = unpackUint2x32(map.texels.at[uint(int(texel.y + (back ? side : 0.0))) * map.side
                                             + uint(int(texel.x))]);

    const vec3 own = paraboloid_direction((texel + 0.5 - 0.5 * side) / map.focal);
    const float rise = dot(receiver.normal, vec3(own.xy, back ? -own.z : own.z)) / (2.0 - own.z);
    const vec2 nearness = uintBitsToFloat(words), parallax = receiver.depth * nearness - 1.0;
    const vec2 found =
        mix(vec2(0.0), max(parallax, 0.0), lessThan(receiver.plane * nearness, vec2(rise)));
    return LampTap(found.x, found.y > 0.0 ? byte_fraction(words.y, 0u) : 0.0);
}

/* Along the ray, from near to far, the first blocker that is high enough for the ray to meet. */
float nearby_parallax(LampReceiver receiver, vec3 aside, float found, float jitter)
{
    float tried = exp2(-4.5 + 2.0 * jitter);
    for (int i = 0; i < 3 && found == 0.0; i++) {
        const float parallax = lamp_tap(receiver, receiver.place + aside * tried).parallax;
        found = parallax > 0.25 * tried ? parallax : 0.0;
        tried *= 4.0;
    }
    return found;
}

/* The share of light that comes from the point `disc` of the lamp's unit disc. `jitter` is two more
 * numbers from 0 to 1. */
float lamp_reaches(LampMap map, vec3 from_lamp, float radius, Surface surface, vec2 disc,
                   vec2 jitter)
{
    const vec3 place = axes_project(map.axes, from_lamp),
               normal = axes_project(map.axes, surface.normal);
    const float away = length(place), texel = (away + abs(place.z)) / max(map.focal, 1e-6);
    const float lift = LAMP_LIFT_TEXELS * texel + LAMP_LIFT_GRAINS * surface.grain;
    const vec3 lifted = place + lift * normal;
    LampReceiver receiver =
        LampReceiver(map, lifted, normal, 0.75 * in_disc(jitter), dot(place, normal) + 0.5 * lift,
                     length(lifted) - 0.5 * texel);

    const LampTap straight = lamp_tap(receiver, lifted);
    float parallax = straight.parallax;
    if (HAS(LIGHT_WIDE_LAMPS) && radius > 0.0) {
        const Tangents across = tangents_of(place / away);
        const vec3 aside = radius * (disc.x * across.u + disc.y * across.v);
        parallax = nearby_parallax(receiver, aside, parallax, jitter.y);
        if (parallax > 0.0)
            parallax = lamp_tap(receiver, lifted + aside * parallax).parallax;
    }
    return parallax > 0.0 ? 0.0 : 1.0 - straight.veil;
}

#endif
