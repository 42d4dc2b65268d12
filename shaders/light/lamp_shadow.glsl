/* Lamp shadows, as sun.glsl's but for a light that is near. The ray to a point `aside` from the
 * lamp's centre passes a blocker in the direction place + aside * parallax, where the parallax is
 * the blocker's distance from the surface over its distance from the lamp. */
#ifndef LAMP_SHADOW_GLSL
#define LAMP_SHADOW_GLSL

#include "light/lighting.h"
#include "surface.glsl"
#include "view/paraboloid.glsl"

/* The surface is lifted along its normal by this many texels and grains, to clear its own discs. */
const float LAMP_LIFT_TEXELS = 1.7, LAMP_LIFT_GRAINS = 0.9;
/* Look-ups stray over a disc of this radius, in texels, which rounds off their corners. */
const float LAMP_STRAY = 0.9;

/* A surface, along the axes of a lamp's map and from the lamp. */
struct LampReceiver {
    LampMap map;
    vec3 place;
    vec3 normal;
    vec2 stray;
    float plane; /* how far it is along its normal; what lies under it cannot block it */
    float tilt;  /* nor can what lies within this angle of that plane, as the lamp sees it */
    float depth; /* nor what lies deeper than this */
};

struct LampTap {
    float parallax; /* zero if nothing blocks */
    float veil;     /* the opacity of the veil that is in the way, if any */
};

LampTap lamp_tap(LampReceiver receiver, vec3 direction)
{
    LampMap map = receiver.map;
    const bool back = direction.z < 0.0;
    const float side = map.side;
    const vec2 texel = floor(direction.xy * (map.focal / (length(direction) + abs(direction.z)))
                             + 0.5 * side + receiver.stray);
    uvec2 words = uvec2(0u);
    if ((!back || map.count > 1u) && min(texel.x, texel.y) >= 0.0 && max(texel.x, texel.y) < side)
        words =
            unpackUint2x32(map.texels.at[int((texel.y + (back ? side : 0.0)) * side + texel.x)]);

    const vec3 own = paraboloid_direction((texel + 0.5 - 0.5 * side) / map.focal);
    const float rise = dot(receiver.normal, vec3(own.xy, back ? -own.z : own.z)) / (2.0 - own.z);
    const vec2 nearness = uintBitsToFloat(words), parallax = receiver.depth * nearness - 1.0;
    const vec2 found = mix(vec2(0.0), max(parallax, 0.0),
                           lessThan(receiver.plane * nearness, vec2(rise - receiver.tilt)));
    return LampTap(found.x, found.y > 0.0 ? byte_fraction(words.y, 0u) : 0.0);
}

/* If nothing was found straight towards the lamp, look at two places along the ray, the nearer
 * first. Then see whether the ray meets anything as far off as what was found. */
bool wide_ray_blocked(LampReceiver receiver, vec3 aside, float found, float jitter)
{
    float tried = exp2(-3.0 + 2.2 * jitter);
    [[unroll]] for (int i = 0; i < 2; i++)
    {
        if (found == 0.0) {
            const float parallax = lamp_tap(receiver, receiver.place + aside * tried).parallax;
            found = parallax > 0.15 * tried ? parallax : 0.0;
        }
        tried *= 4.6;
    }
    return found > 0.0 && lamp_tap(receiver, receiver.place + aside * found).parallax > 0.0;
}

/* The share of light that comes from the point `disc` of the lamp's unit disc. `jitter` is two more
 * numbers from 0 to 1. */
float lamp_reaches(LampMap map, vec3 from_lamp, float radius, Surface surface, vec2 disc,
                   vec2 jitter)
{
    const Axes axes = lamp_map_axes(map);
    const vec3 place = axes_project(axes, from_lamp), normal = axes_project(axes, surface.normal);
    const float away = length(place), texel = (away + abs(place.z)) / map.focal;
    const float lift = LAMP_LIFT_TEXELS * texel + LAMP_LIFT_GRAINS * surface.grain;
    const vec3 lifted = place + lift * normal;
    LampReceiver receiver =
        LampReceiver(map, lifted, normal, LAMP_STRAY * in_disc(jitter), dot(place, normal),
                     0.4 * lift / away, length(lifted) - 0.5 * texel);

    const LampTap straight = lamp_tap(receiver, lifted);
    bool blocked = straight.parallax > 0.0;
    if (HAS(LIGHT_WIDE_LAMPS) && radius > 0.0) {
        const Tangents across = tangents_of(place / away);
        const vec3 aside = radius * (disc.x * across.u + disc.y * across.v);
        const float sunk = min(dot(aside - place, normal), 0.0);
        blocked =
            wide_ray_blocked(receiver, aside - 2.0 * sunk * normal, straight.parallax, jitter.y);
    }
    return blocked ? 0.0 : 1.0 - straight.veil;
}

#endif
