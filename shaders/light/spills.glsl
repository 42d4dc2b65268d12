/* Portals and orbs stand in the way of their scene's lights, and give the light of their worlds. */
#ifndef SPILLS_GLSL
#define SPILLS_GLSL

#include "occlusion.glsl"
#include "reader.glsl"
#include "sky.glsl"

/* The shaders that every scene loads leave this code out, as they do that of guise.glsl. */
#ifdef NO_SPILLS
#define HAS_SPILLS false
#else
#define HAS_SPILLS HAS(LIGHT_SPILLS)
#endif

/* A spill that gives less than this share of a point's light is not worth a ray. */
const float FAINT_SPILL = 0.02;

Spill load_spill(SpillSet set, uint index)
{
    if (HAS(LIGHT_ONE_SPILL))
        return set.first;
    Reader r = reader_at(uint64_t(set.spills), index, Spill_bytes);
    return Spill(read_vec3(r), read_float(r), read_vec3(r), read_vec3(r), read_vec3(r),
                 read_vec3(r));
}

/* The share of a light's disc that lies within `half_width` of a middle, seen along one axis. */
vec2 overlap(vec2 apart, vec2 half_width, float disc)
{
    const vec2 blur = max(vec2(disc), 1e-3 * half_width);
    return smoothstep(-blur, blur, apart + half_width)
           - smoothstep(-blur, blur, apart - half_width);
}

/* The share of a light that lies behind it. The light is `away` along the unit vector `way`, and
 * its angular radius has the tangent `spread`. */
float spill_hides(Spill spill, vec3 point, vec3 way, float away, float spread)
{
    const vec3 apart = point - spill.at;
    const bool ball = spill.radius > 0.0;
    const float closing = -dot(way, spill.front);
    const float along = ball ? -dot(apart, way) : dot(apart, spill.front) / max(closing, 1e-9);
    const vec3 met = apart + min(along, 1e15) * way;
    const vec2 sides =
        ball ? vec2(spill.radius) : vec2(length(spill.across), length(spill.upwards));
    const vec2 place = ball ? vec2(length(met), 0.0)
                            : vec2(dot(met, spill.across), dot(met, spill.upwards)) / sides;
    const vec2 shares = overlap(place, sides, spread * along);
    return along > 0.0 && along < away - spill.radius && (ball || closing > 0.0)
               ? shares.x * shares.y
               : 0.0;
}

/* The share of a light that gets past them all, but through the one that `door` is one more than.
 */
float spills_pass(SpillSet set, uint door, vec3 point, vec3 way, float away, float spread)
{
    float share = 1.0;
    uint i = 0u;
    do {
        const float hidden = spill_hides(load_spill(set, i), point, way, away, spread);
        share *= i + 1u == door ? hidden : 1.0 - hidden;
    } while (!HAS(LIGHT_ONE_SPILL) && ++i < set.count);
    return share;
}

/* One side's part in Lambert's formula for a polygon, given the ways to its ends. The angle over
 * its sine is fitted as Hill and Heitz (2016) do. */
vec3 side_flux(vec3 from, vec3 to)
{
    const float cosine = dot(from, to), c = abs(cosine);
    const float acute =
        (0.8543985 + (0.4965155 + 0.0145206 * c) * c) / (3.4175940 + (4.1616724 + c) * c);
    return cross(from, to)
           * (cosine > 0.0 ? acute : 0.5 * inversesqrt(max(1.0 - c * c, 1e-7)) - acute);
}

/* The way that its light comes from, as long as the share of its radiance that white matte would
 * send on, facing that way. */
vec3 spill_flux(Spill spill, vec3 point)
{
    const vec3 to = spill.at - point;
    const vec3 a = normalize(to - spill.across - spill.upwards + 1e-20),
               b = normalize(to + spill.across - spill.upwards + 1e-20),
               c = normalize(to + spill.across + spill.upwards + 1e-20),
               d = normalize(to - spill.across + spill.upwards + 1e-20);
    const vec3 flux = side_flux(a, b) + side_flux(b, c) + side_flux(c, d) + side_flux(d, a);
    const float away = max(length(to), max(spill.radius, 1e-15));
    return spill.radius > 0.0           ? to * (spill.radius / away * spill.radius / away / away)
           : dot(to, spill.front) < 0.0 ? flux * sign(dot(flux, to))
                                        : vec3(0.0);
}

/* A point of it that gives light to another; of a portal, from the part that is near. `u` is in the
 * unit square. */
vec3 spill_point(Spill spill, vec3 point, vec2 u)
{
    const vec3 apart = point - spill.at;
    const vec2 sides = vec2(length(spill.across), length(spill.upwards));
    const vec2 foot = clamp(
        vec2(dot(apart, spill.across), dot(apart, spill.upwards)) / (sides * sides), -0.9, 0.9);
    const vec2 reach = distance(apart, foot.x * spill.across + foot.y * spill.upwards) / sides;
    const vec2 own = mix(max(foot - reach, -0.9), min(foot + reach, 0.9), u);
    return spill.at
           + (spill.radius > 0.0 ? spill.radius * about_normal(normalize(apart + 1e-20), in_disc(u))
                                 : own.x * spill.across + own.y * spill.upwards);
}

/* What they all send to the eye by way of a surface, and the share of its sky that they hide. One
 * ray stands for all, and `clear` says whether it arrived. `otherwise` is the luminance that it has
 * without them. */
vec4 spills_give(out bool clear, Lightings lighting, Surface surface, Finish finish,
                 float otherwise, uint serial, bool wanted)
{
    SpillSet set = lighting.at[0].spills;
    const vec2 u = sequence_pair(serial, STRIDES_SUN);
    float choice = sequence_pair(serial, STRIDES_STRAY).x;
    vec4 sum = vec4(0.0);
    vec3 goal = surface.position;
    uint i = 0u;
    do {
        const Spill spill = load_spill(set, i);
        const vec3 flux = spill_flux(spill, surface.position);
        const float share = length(flux);
        const vec3 way = flux / max(share, 1e-20);
        const vec3 light =
            share * spill.radiance
            * reflect_light(surface, finish, way + vec3(0.0, 1e-9, 0.0), sqrt(share));
        sum += vec4(light, HAS(LIGHT_MEDIUM) ? 0.25 * share : max(dot(flux, surface.normal), 0.0));
        const float chance = (luminance(light) + 1e-20) / (luminance(sum.rgb) + 1e-20);
        const bool picked = choice < chance;
        goal = picked ? spill_point(spill, surface.position, u) : goal;
        choice = picked ? choice / chance : (choice - chance) / max(1.0 - chance, 1e-9);
    } while (!HAS(LIGHT_ONE_SPILL) && ++i < set.count);

    const bool asked = wanted && luminance(sum.rgb) > FAINT_SPILL * otherwise;
    clear = point_reaches(lighting, facing(surface, vec3(0.0)), goal, u.y, asked);
    return vec4(sum.rgb, min(sum.a, 1.0));
}

#endif
