/* A mote of a dissolving instance. It starts as a disc of the surface, shrinks to a grain, is
 * swirled into a cloud and drawn to a point. Where it is depends only on how far the dissolve has
 * got, so it has been somewhere definite in every picture. */
#ifndef MOTE_GLSL
#define MOTE_GLSL

#include "disc.glsl"
#include "fading.glsl"

/* Ages: it grows under the surface from the first, and has shrunk by the second. */
const float MOTE_SEED = -0.015, MOTE_GRAIN = 0.2;
/* Near the eye it is no wider than this share of the view, so that it hides little. */
const float MOTE_WIDEST = 0.03, MOTE_MOST_PIXELS = 40.0;

struct Flight {
    vec4 chance; /* from 0 to 1 */
    float age;
    vec3 place; /* in the world */
    vec3 normal;
};

vec3 turned_about(vec3 v, vec3 axis, float angle)
{
    const vec3 along = axis * dot(v, axis);
    return along + cos(angle) * (v - along) + sin(angle) * cross(axis, v);
}

/* fade.c bounds this. Motes spread from the cloud's axis and gather in arms, which wind up as they
 * turn; neighbours share their eddies, which draws the arms out into wisps. */
vec3 mote_place(Fading fading, vec3 home, vec3 normal, vec4 chance, float age)
{
    const float loose = smoothstep(0.0, 0.6, age), pull = mote_pull(age);
    const vec3 start = (transform_apply(fading.to_world, home) - fading.centre) / fading.radius;
    const vec3 eddy = eddies(1.5 * start + 1.3 * age * fading.sweep);
    const Tangents level = tangents_of(fading.sweep);
    const vec2 around =
        vec2(dot(start + 0.1 * normal, level.u), dot(start + 0.1 * normal, level.v));
    const vec2 outwards = around * inversesqrt(dot(around, around) + 1e-3);

    const vec3 spread = (outwards.x * level.u + outwards.y * level.v) * (0.12 + 0.26 * chance.w)
                            * (1.0 - 0.7 * min(length(around), 1.0))
                        - 0.2 * fading.sweep;
    const vec3 stray = 0.06 * normal + 0.2 * chance.w * chance.w * (chance.xyz - 0.5) + 0.1 * eddy;
    const float to_arm = outwards.y * (4.0 * outwards.y * outwards.y - 3.0); /* -sin(3 a) */
    const float angle =
        0.3 * loose * to_arm
        + (MOTE_TURN - 1.0) * age * age * (1.0 - 0.3 * min(dot(around, around), 1.0));
    const vec3 swirled = turned_about(start + loose * spread, fading.sweep, angle) + loose * stray;
    return mix(fading.centre + fading.radius * swirled, fading.into, pull);
}

/* By cofactors, which turn a mirrored surface inside out. */
vec3 world_normal(Fading fading, vec3 normal)
{
    const Axes a = fading.to_world.axes;
    const float scale = 1.0 / (length(a.x) + length(a.y) + length(a.z));
    const vec3 x = scale * a.x, y = scale * a.y, z = scale * a.z;
    const Axes across = Axes(cross(y, z), cross(z, x), cross(x, y));
    return normalize(axes_apply(across, dot(across.x, x) < 0.0 ? -normal : normal));
}

Flight flight_of(Fading fading, Mote mote, uint number)
{
    const vec4 chance = unpackUnorm4x8(random_hash(number));
    const float life = mix(MOTE_BRIEFEST, 1.0, random_fraction(random_hash(~number)));
    const float age = mote_age(fading.front, crumbling_at(fading, mote.home)) / life;
    const vec3 normal = world_normal(fading, normal_unpack(mote.normal));
    return Flight(chance, age, mote_place(fading, mote.home, normal, chance, clamp(age, 0.0, 1.0)),
                  normal);
}

/* In the world; its radius is zero if it does not show. `pixel` is the width of one there. */
Disc mote_disc(Fading fading, Mote mote, uint number, Flight flight, View view, float pixel)
{
    const float shrunk = smoothstep(0.0, MOTE_GRAIN, flight.age);
    const float bulk = 0.55 + 1.3 * flight.chance.x * flight.chance.x * flight.chance.y;
    const float size = mix(1.15, MOTE_SHRUNK * bulk, shrunk)
                       * smoothstep(MOTE_SEED, 0.0, flight.age)
                       * sqrt(smoothstep(0.0, 0.12, 1.0 - flight.age));

    /* Far off, the later motes shrink away one after another, and the rest make up their area. */
    const float widening = max(MOTE_PIXELS * pixel / (MOTE_SHRUNK * fading.mote_radius), 1.0);
    const float rank = float(int(number)) / float(MOTE_COUNT);
    const float kept = clamp(1.5 - rank * widening * widening, 0.0, 1.0);
    const float thinning =
        mix(1.0, min(widening, 6.0) * sqrt(kept), shrunk * min(4.0 * (widening - 1.0), 1.0));

    const float widest =
        pixel * min(MOTE_WIDEST * float(int(max(view.width, view.height))), MOTE_MOST_PIXELS);
    const float radius = min(fading.mote_radius * size * thinning, widest);
    const bool solid = height_at(fading, mote.home) > fading.cut;
    return Disc(flight.place, flight.normal, solid ? radius : 0.0,
                flatness_of(mix(0.3, 1.0, shrunk)), 0.0, true, false, vec3(UNBOUNDED), 0u);
}

#endif
