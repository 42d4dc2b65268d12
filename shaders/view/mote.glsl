/* A mote of a dissolving instance. It starts as a disc of the surface, shrinks to a grain, is
 * swirled into a cloud and drawn to a point. Where it is depends only on how far the dissolve has
 * got, so it has been somewhere definite in every picture. */
#ifndef MOTE_GLSL
#define MOTE_GLSL

#include "disc.glsl"
#include "fading.glsl"

/* Ages: it grows under the surface from the first, and has shrunk by the second. */
const float MOTE_SEED = -0.015, MOTE_GRAIN = 0.2;
/* Near the eye its radius is at most this angle, so that it hides little; and this many pixels,
 * which keeps a batch within lavapipe's limit on loops. */
const float MOTE_WIDEST = 0.015, MOTE_MOST_PIXELS = 28.0;
/* Below this radius in pixels, it is not drawn. */
const float MOTE_LEAST_PIXELS = 0.02;
/* Where grains would have a smaller radius than this, in pixels, there are fewer and wider ones. */
const float MOTE_PIXELS = 0.85;
const float MOTE_SHRUNK = 0.42, MOST_WIDENING = 6.0;

struct Flight {
    vec4 chance; /* from 0 to 1 */
    float age;
    vec3 place; /* in the world */
    vec3 normal;
};

vec2 turned(vec2 v, float angle)
{
    return cos(angle) * v + sin(angle) * vec2(-v.y, v.x);
}

/* Turns a place that has been swirled most of the way to the nearer of two arms, which wind up the
 * cloud's axis. Motes pass through them as cars do through a jam. */
vec2 gathered(vec2 around, float phase, float share)
{
    UNROLL
    for (int i = 0; i < 2; i++) {
        const vec2 own = turned(around, -phase);
        around = turned(around, -share * own.x * own.y / (dot(own, own) + 1e-3));
    }
    return around;
}

/* Motes spread from the cloud's axis, rise and turn about it, before they are drawn in. Neighbours
 * share their `age` and their eddies; `own_age` differs. `start` is in the model's radii, about its
 * centre. fade.c bounds where this can put them. */
vec3 mote_place(Fading fading, vec3 start, vec3 normal, vec4 chance, float age, float own_age)
{
    const float loose = smoothstep(0.0, 0.5, own_age), pull = mote_pull(own_age);
    const Tangents level = tangents_of(fading.sweep);
    const Axes axes = Axes(level.u, level.v, fading.sweep);
    const vec3 own = axes_project(axes, start + 0.08 * loose * normal);
    const float wide = sqrt(dot(own.xy, own.xy) + 1e-4), along = own.z - 0.25 * loose;
    const vec2 spread = own.xy * mix(1.0, (0.55 + 0.2 * chance.w) / wide, 0.7 * loose);
    const vec2 swirled = gathered(turned(spread, MOTE_TURN * age * age),
                                  2.4 * along - 4.5 * pull + 2.0 * fading.front, 0.95 * loose);
    const vec3 stray = 0.3 * chance.w * chance.w * chance.w * (chance.xyz - 0.5)
                       + 0.06 * eddies(1.5 * start + 1.3 * age * fading.sweep);
    return mix(fading.centre
                   + fading.radius * (axes_apply(axes, vec3(swirled, along)) + loose * stray),
               fading.into, pull);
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
    const float age = mote_age(fading.front, crumbling_at(fading, mote.home));
    const vec3 start =
        (transform_apply(fading.to_world, mote.home) - fading.centre) / fading.radius;
    const vec3 normal = world_normal(fading, normal_unpack(mote.normal));
    const vec2 ages = clamp(vec2(age, age / life), 0.0, 1.0);
    return Flight(chance, age / life, mote_place(fading, start, normal, chance, ages.x, ages.y),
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
    const float least = (view.parallel > 0.0 ? 0.5 : 1.0) * MOTE_PIXELS * pixel;
    const float widening = max(least / (MOTE_SHRUNK * fading.mote_radius), 1.0);
    const float rank = float(int(number)) / float(MOTE_COUNT);
    const float kept = clamp(1.5 - rank * widening * widening, 0.0, 1.0);
    const float thinning = mix(1.0, min(widening, MOST_WIDENING) * sqrt(kept),
                               shrunk * min(4.0 * (widening - 1.0), 1.0));

    const float widest = pixel
                         * (view.parallel > 0.0 ? MOTE_MOST_PIXELS
                                                : min(MOTE_WIDEST * view.focal, MOTE_MOST_PIXELS));
    const float radius = min(fading.mote_radius * size * thinning, widest);
    const bool solid = height_at(fading, mote.home) > fading.cut;
    return Disc(flight.place, flight.normal, solid ? radius : 0.0,
                flatness_of(mix(0.3, 1.0, shrunk)), 0.0, true, false, vec3(UNBOUNDED), 0u);
}

#endif
