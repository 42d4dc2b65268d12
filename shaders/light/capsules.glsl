/* The soft shadows of capsules. Seen from the point to be lit, a capsule hides part of a lamp's
 * disc: as a disc would at its ends, and as a strip would along its length. */
#ifndef CAPSULES_GLSL
#define CAPSULES_GLSL

#include "light/medium.h"
#include "reader.glsl"

/* However small a lamp, it counts as this share of a capsule's radius, which feathers the edge. */
const float FEATHER = 0.5;

/* A capsule stands for a body, which it must not shadow, and which may carry the lamp. So it
 * shrinks to this share of the distance to either. */
const float INSIDE = 0.9;

/* The share of the unit disc that lies below x. */
float disc_below(float x)
{
    x = clamp(x, -1.0, 1.0);
    return 0.5 + (x * sqrt(1.0 - x * x) + asin(x)) / PI;
}

/* The share of the unit disc under another, whose centre is `apart` from its own. */
float under_disc(float apart, float radius)
{
    const float chord = (apart * apart + 1.0 - radius * radius) / (2.0 * apart);
    return min(disc_below(-chord) + radius * radius * disc_below((chord - apart) / radius), 1.0);
}

float under_strip(float apart, float radius)
{
    return disc_below(apart + radius) - disc_below(apart - radius);
}

float distance_to_axis(vec3 start, vec3 axis)
{
    return length(start + clamp(-dot(start, axis) / (dot(axis, axis) + 1e-30), 0.0, 1.0) * axis);
}

/* The share of a lamp that a capsule hides. The lamp lies `away` along the unit vector `way`. */
float capsule_hides(Capsule capsule, vec3 point, vec3 way, float away, float lamp_radius)
{
    const bool flipped = dot(capsule.to - capsule.from, way) < 0.0;
    const vec3 start = (flipped ? capsule.to : capsule.from) - point,
               axis = (flipped ? capsule.from : capsule.to) - point - start;
    const float girth = min(
        capsule.radius,
        INSIDE * min(distance_to_axis(start, axis), distance_to_axis(start - away * way, axis)));

    /* Of the part of the axis that is between the two, the point nearest to the light's path. */
    const float first = dot(start, way), rise = dot(axis, way);
    const vec2 part = clamp((vec2(0.0, away) - first) / max(rise, 1e-20), 0.0, 1.0);
    const vec3 across = axis - rise * way;
    const float along = clamp(
        -dot(start, across) / (dot(across, across) + 1e-6 * rise * rise + 1e-30), part.x, part.y);
    const vec3 nearest = start + along * axis;
    const float depth = first + along * rise;

    /* Lengths are in radii of the lamp's disc, as it appears at that depth. */
    const float disc = max(lamp_radius, FEATHER * capsule.radius) * depth / away,
                unit = 1.0 / max(disc, 0.02 * capsule.radius + 1e-20);
    const float apart = clamp(length(nearest - clamp(depth, 0.0, away) * way) * unit, 1e-4, 1e4),
                radius = max(girth * unit, 1e-4);
    const vec2 arms = min(vec2(along, 1.0 - along) * (length(across) * unit), 1.0);
    return mix(under_disc(apart, radius), under_strip(apart, radius), 0.5 * (arms.x + arms.y));
}

/* There is at least one capsule. */
float capsules_pass(Medium medium, vec3 point, vec3 way, float away, float lamp_radius)
{
    float share = 1.0;
    uint i = 0u;
    do {
        Reader r = reader_at(uint64_t(medium.capsules), i, Capsule_bytes);
        const Capsule capsule = Capsule(read_vec3(r), read_float(r), read_vec3(r), read_float(r));
        share *= 1.0 - capsule_hides(capsule, point, way, away, lamp_radius);
    } while (++i < medium.capsule_count);
    return share;
}

#endif
