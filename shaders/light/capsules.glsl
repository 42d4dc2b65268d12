/* The soft shadows of capsules. Seen from the point to be lit, a capsule hides part of a lamp's
 * disc: as a disc would at its ends, and as a strip would along its length. */
#ifndef CAPSULES_GLSL
#define CAPSULES_GLSL

#include "light/medium.h"
#include "reader.glsl"

/* However small a lamp, it counts as this share of a capsule's radius, which feathers the edge. */
const float FEATHER = 0.5;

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

/* The share of a lamp that a capsule hides. The lamp lies `away` along the unit vector `way`. A
 * capsule stands for a body, so it does not shadow what it holds, nor hide a lamp that it holds. */
float capsule_hides(Capsule capsule, vec3 point, vec3 way, float away, float lamp_radius)
{
    const vec3 start = capsule.from - point, axis = capsule.to - capsule.from;
    const vec3 across = axis - dot(axis, way) * way;
    const float square = dot(axis, axis) + 1e-30;
    const float along =
        clamp(-dot(start, across) / (dot(across, across) + 1e-6 * square), 0.0, 1.0);
    const vec3 nearest = start + along * axis;
    const float depth = dot(nearest, way);

    /* Lengths are in radii of the lamp's disc, as it appears at that depth. */
    const float unit = away / max(max(lamp_radius, FEATHER * capsule.radius) * depth, 1e-9 * away);
    const float apart = max(length(nearest - depth * way) * unit, 1e-4),
                radius = max(capsule.radius * unit, 1e-4);
    const vec2 arms = min(vec2(along, 1.0 - along) * (length(across) * unit), 1.0);
    const float hidden =
        mix(under_disc(apart, radius), under_strip(apart, radius), 0.5 * (arms.x + arms.y));

    const vec3 own = start + clamp(-dot(start, axis) / square, 0.0, 1.0) * axis;
    const vec3 from_lamp = start - away * way,
               lamps = from_lamp + clamp(-dot(from_lamp, axis) / square, 0.0, 1.0) * axis;
    const float clear = min(length(own), length(lamps)) / max(capsule.radius, 1e-30);
    return depth > 0.0 && depth < away ? hidden * smoothstep(0.8, 1.0, clear) : 0.0;
}

/* There is at least one capsule. */
float capsules_pass(Medium medium, vec3 point, vec3 way, float away, float lamp_radius)
{
    float share = 1.0;
    uint i = 0u;
    do {
        Reader r = reader_at(uint64_t(medium.capsules), i, Capsule_bytes);
        const Capsule capsule = Capsule(read_vec3(r), read_float(r), read_vec3(r), read_uint(r));
        share *= 1.0 - capsule_hides(capsule, point, way, away, lamp_radius);
    } while (++i < medium.capsule_count);
    return share;
}

#endif
