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
/* A blocker must stand this share of that lift above the surface, as the lamp sees it. */
const float LAMP_CLEARANCE = 0.4;
/* A ray sheds that lift over this many times its length. */
const float LAMP_LIFT_FADE = 3.0;
/* Look-ups stray over a disc of this radius, in texels, which rounds off their corners. */
const float LAMP_STRAY = 0.9;

/* A surface, along the axes of a lamp's map and from the lamp. */
struct LampReceiver {
    LampMap map;
    vec3 place;
    vec3 normal;
    vec2 stray;
    float lift;
    float depth; /* what lies deeper cannot block it */
};

struct LampTap {
    float parallax; /* of whatever is there, if it is nearer than the receiver; or else zero */
    float blocker;  /* the same, but zero too if that is the receiver's own plane, or under it */
    float veil;     /* the parallax of the veil that is in the way, or zero */
    float opacity;  /* and how much light it stops */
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
    const vec2 nearness = uintBitsToFloat(words),
               parallax = max(receiver.depth * nearness - 1.0, 0.0);
    const vec2 plane = dot(receiver.place, receiver.normal) * nearness
                       + LAMP_CLEARANCE * receiver.lift / receiver.depth;
    const vec2 found = mix(vec2(0.0), parallax, lessThan(plane, vec2(rise)));
    return LampTap(parallax.x, found.x, found.y, found.y > 0.0 ? byte_fraction(words.y, 0u) : 0.0);
}

/* Along the ray to a point `aside` from the lamp's centre. It starts lifted, and comes back to its
 * true course, so that shadows keep their places. */
LampTap tap_along(LampReceiver receiver, vec3 aside, float parallax)
{
    const float lift = max(receiver.lift - parallax * receiver.depth / LAMP_LIFT_FADE, 0.0);
    return lamp_tap(receiver, receiver.place + lift * receiver.normal + parallax * aside);
}

/* Whether the ray, on getting as far as a blocker that was found, meets something there. If that
 * blocker lies `straight` towards the lamp, any other will do. */
bool meets(LampReceiver receiver, vec3 aside, float found, bool straight)
{
    if (found == 0.0)
        return false;
    const LampTap tap = tap_along(receiver, aside, found);
    return straight ? tap.blocker > 0.0 || tap.parallax > 0.5 * found : tap.blocker > 0.5 * found;
}

/* More blockers, and veils, are sought further along the ray. */
float wide_ray_reaches(LampReceiver receiver, vec3 aside, LampTap straight, float jitter)
{
    bool blocked = meets(receiver, aside, straight.blocker, true);
    float veil = straight.veil;
    [[unroll]] for (int i = 0; i < 2; i++)
    {
        const LampTap tap = tap_along(receiver, aside, exp2(2.0 * (jitter + float(i)) - 1.7));
        blocked = blocked || meets(receiver, aside, tap.blocker, false);
        veil = veil > 0.0 ? veil : tap.veil;
    }
    return blocked ? 0.0 : veil > 0.0 ? 1.0 - tap_along(receiver, aside, veil).opacity : 1.0;
}

/* The same in fewer look-ups, for one lamp among many. */
float wide_ray_roughly_reaches(LampReceiver receiver, vec3 aside, LampTap straight, float jitter)
{
    const bool found = straight.blocker > 0.0;
    const float blocker =
        found ? straight.blocker : tap_along(receiver, aside, exp2(2.0 * jitter - 0.5)).blocker;
    return meets(receiver, aside, blocker, found) ? 0.0 : 1.0 - straight.opacity;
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
    LampReceiver receiver = LampReceiver(map, place, normal, LAMP_STRAY * in_disc(jitter), lift,
                                         max(length(lifted) - 0.5 * texel, 1e-15));

    const LampTap straight = lamp_tap(receiver, lifted);
    if (!HAS(LIGHT_WIDE_LAMPS) || radius == 0.0)
        return straight.blocker > 0.0 ? 0.0 : 1.0 - straight.opacity;

    /* A point of the lamp that is under the surface's horizon is mirrored above it. */
    const Tangents across = tangents_of(place / away);
    vec3 aside = radius * (disc.x * across.u + disc.y * across.v);
    aside -= 2.0 * min(dot(aside - place, normal), 0.0) * normal;
    return HAS(LIGHT_MANY_LAMPS) ? wide_ray_roughly_reaches(receiver, aside, straight, jitter.y)
                                 : wide_ray_reaches(receiver, aside, straight, jitter.y);
}

#endif
