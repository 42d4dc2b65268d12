/* Baked light: the sky, all that glows and every bounce, from the eight probes about a point. */
#ifndef PROBES_GLSL
#define PROBES_GLSL

#include "reader.glsl"
#include "sky.glsl"

/* In spacings: a surface meets the fences from this far along its normal; a probe's weight dies
 * away over this distance before a fence; and the foot of that slope is this wide. */
const float PROBE_LIFT = 0.08, FENCE_SLOPE = 0.12, FENCE_FOOT = 0.01;

/* Probes that weigh less than this in all are eked out with those this many spacings away. */
const float SCANT_WEIGHT = 0.03, SECOND_LOOK = 0.7;

/* That of a probe just behind a fence, and less than that. */
const float DIMMEST_WEIGHT = 5e-8, BURIED_WEIGHT = 1e-10;

/* What hides a surface at close range is lit much as it is, and sends it about this share of what
 * its own colour would. */
const float CLOSE_BOUNCE = 0.6;

/* The baked light at a point. A point in fog scatters `light.mean`. */
struct Ambience {
    Harmonics light;
    float share;   /* how far it stands for the sky: 1 within a box, and 0 well outside all */
    float spacing; /* of the probes */
};

vec4 bytes_of(uint word)
{
    return vec4(ivec4(word) << ivec4(24, 16, 8, 0) >> 24);
}

/* It falls steeply behind a fence, but has no edge. */
float fence_weight(uvec4 fences, vec3 point)
{
    const float before = min(min(before_fence(fences.x, point), before_fence(fences.y, point)),
                             min(before_fence(fences.z, point), before_fence(fences.w, point)))
                         / 127.0;
    const float rise =
        clamp((0.5 / FENCE_SLOPE) * (before + sqrt(before * before + FENCE_FOOT * FENCE_FOOT)),
              1e-5, 1.0);
    return rise * rise * rise;
}

const Harmonics NO_LIGHT = Harmonics(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));

struct Blending {
    Harmonics sum;
    float total;
    vec3 dimmest;
};

const float NO_DIMMEST = 1e9;

/* Adds the probes about `place`, as far as their fences let them light `point`. Both are in
 * spacings from the first probe. */
void add_cell(inout Blending b, LightProbes probes, ProbeGrid lattice, vec3 place, vec3 point,
              float share)
{
    const vec3 cell = clamp(floor(place), vec3(0.0), lattice.last - 1.0);
    const ivec3 counts = ivec3(lattice.last) + 1, strides = ivec3(1, counts.x * counts.z, counts.x);
    const ivec3 offsets = ivec3(cell) * strides;
    [[unroll]] for (int i = 0; i < 8; i++)
    {
        const ivec3 corner = ivec3(i, i >> 1, i >> 2) & 1, at = offsets + corner * strides;
        const uint index = lattice.first + uint(at.x + at.y + at.z);
        const uvec4 light = words_of(LongPairs(probes).at[2u * index]);
        const vec3 own = cell + vec3(corner), near = max(1.0 - abs(place - own), 0.0);
        const vec4 x = bytes_of(light.y);
        const float weight =
            share * (near.x * near.y * near.z + 1e-6) * max(x.w / 127.0, BURIED_WEIGHT)
            * fence_weight(words_of(LongPairs(probes).at[2u * index + 1u]), point - own);
        const vec3 mean = rgb9e5_unpack(light.x), step = mean * (weight / 127.0);
        b.sum = Harmonics(b.sum.mean + weight * mean, b.sum.x + step * x.rgb,
                          b.sum.y + step * bytes_of(light.z).rgb,
                          b.sum.z + step * bytes_of(light.w).rgb);
        b.total += weight;
        b.dimmest = x.w > 0.0 ? min(b.dimmest, mean) : b.dimmest;
    }
}

/* The tip of a corner may lie among probes that are all beyond its walls. It then draws on those
 * further out along its normal; and if they too are fenced off, on the dimmest of all. Without the
 * `if`, lavapipe 22.3 would spoil the sums. */
Harmonics lattice_light(LightProbes probes, ProbeGrid lattice, vec3 place, vec3 normal)
{
    Blending b = Blending(NO_LIGHT, 1e-30, vec3(NO_DIMMEST));
    float out_by = 0.0;
    do {
        if (b.total < SCANT_WEIGHT)
            add_cell(b, probes, lattice, place + out_by * normal, place + PROBE_LIFT * normal,
                     out_by > 0.0 ? SCANT_WEIGHT - b.total : 1.0);
        out_by += SECOND_LOOK;
    } while (b.total < SCANT_WEIGHT && out_by < 1.5 * SECOND_LOOK);
    const float last_resort = b.dimmest.r < NO_DIMMEST ? DIMMEST_WEIGHT : 0.0;
    b.sum.mean += last_resort * b.dimmest;
    return harmonics_mix(b.sum, 1.0 / (b.total + last_resort), NO_LIGHT, 0.0);
}

vec3 turned_back(vec3 v, vec2 turn)
{
    return vec3(turn.x * v.x - turn.y * v.z, v.y, turn.y * v.x + turn.x * v.z);
}

/* Each chart covers the coarser ones, as far as it has not faded. The normal is zero for a point
 * that lies on no surface. Nothing is looked up unless it is `wanted`. */
Ambience probes_at(ProbeSet set, vec3 position, vec3 normal, bool wanted)
{
    if (!HAS(LIGHT_PROBES))
        return Ambience(NO_LIGHT, 0.0, 0.0);
    position = turned_back(position, set.turn);
    normal = turned_back(normal, set.turn);
    Harmonics sum = NO_LIGHT;
    float left = wanted ? 1.0 : 0.0, spacing = 0.0;
    uint next = 0u;
    do {
        ProbeGrid lattice = ProbeGrid(vec3(0.0), 1.0, vec3(1.0), 0u);
        vec3 place = vec3(0.0);
        float cover = 0.0;
        for (; next < set.count && cover == 0.0 && left > 0.0; next++) {
            Reader r = reader_at(uint64_t(set.lattices), next, ProbeGrid_bytes);
            lattice = ProbeGrid(read_vec3(r), read_float(r), read_vec3(r), read_uint(r));
            place = (position - lattice.corner) / lattice.spacing;
            const vec3 inside = smoothstep(0.0, CHART_FADE, min(place, lattice.last - place));
            cover = inside.x * inside.y * inside.z;
        }
        if (cover > 0.0) {
            sum = harmonics_mix(sum, 1.0, lattice_light(set.probes, lattice, place, normal),
                                left * cover);
            spacing += left * cover * lattice.spacing;
            left *= 1.0 - cover;
        }
    } while (next < set.count && left > 0.0);

    const float share = wanted ? 1.0 - left : 0.0, scale = 1.0 / max(share, 1e-6);
    const vec2 turn = scale * set.turn;
    return Ambience(Harmonics(scale * sum.mean, turn.x * sum.x + turn.y * sum.z, scale * sum.y,
                              turn.x * sum.z - turn.y * sum.x),
                    share, scale * spacing);
}

vec3 harmonics_along(Harmonics light, vec3 direction)
{
    return direction.x * light.x + direction.y * light.y + direction.z * light.z;
}

/* The triple product: the harmonics of the light times those of what `hidden` hides. */
Harmonics harmonics_hidden(Harmonics light, vec4 hidden)
{
    return Harmonics(hidden.w * light.mean + 3.0 * harmonics_along(light, hidden.xyz),
                     hidden.w * light.x + hidden.x * light.mean,
                     hidden.w * light.y + hidden.y * light.mean,
                     hidden.w * light.z + hidden.z * light.mean);
}

/* The radiance of white matte. */
vec3 harmonics_matte(Harmonics light, vec3 normal)
{
    return light.mean + 2.0 * harmonics_along(light, normal);
}

/* Light that is more one-sided than a hemisphere's must have a second-order part, without which it
 * would seem flat. This is what that adds to matte, if the light comes evenly from a cap. */
vec3 matte_of_second_order(Harmonics light, vec3 normal)
{
    const vec3 moment = vec3(luminance(light.x), luminance(light.y), luminance(light.z))
                        / max(luminance(light.mean), 1e-20);
    const float focus = clamp(length(moment), 0.5, 1.0),
                cosine = clamp(dot(moment, normal) / focus, -1.0, 1.0);
    return light.mean * (1.25 * focus * (2.0 * focus - 1.0) * (1.5 * cosine * cosine - 0.5));
}

vec3 baked_matte(Harmonics light, vec3 normal)
{
    return max(harmonics_matte(light, normal) + matte_of_second_order(light, normal), 0.0);
}

/* Probes are too blurred for a coat. As far as they are as bright as the open sky, it shows that.
 */
vec3 baked_coat(Harmonics light, SkyLight sky, SkySample from_sky, Surface surface, Finish finish)
{
    const vec3 axis = coat_lobe(surface, finish).axis;
    const vec3 seen = baked_matte(light, axis), open = sky_radiance(sky, axis, 1.0);
    const float clear = min(luminance(seen) / max(luminance(open), 1e-20), 1.0);
    return max(finish.coat * seen + clear * clear * (from_sky.coat - finish.coat * open), 0.0);
}

/* Gives the probes their share of what the sky sends to the eye: of the part that is `sure`, and of
 * the part that a ray may yet find to be `blocked`. */
void mix_in_probes(inout vec3 sure, inout vec3 blocked, Ambience baked, SkyLight sky,
                   SkySample from_sky, Surface surface, Finish finish)
{
    if (HAS(LIGHT_MEDIUM)) {
        sure = mix(sure, surface.albedo * baked.light.mean, baked.share);
        blocked *= 1.0 - baked.share;
        return;
    }
    const vec3 open = baked_matte(baked.light, surface.normal);
    const vec3 lost =
        clamp(harmonics_matte(harmonics_hidden(baked.light, surface.hidden), surface.normal),
              vec3(0.0), open);
    const float openness = 1.0 - surface.hidden.w - 2.0 * dot(surface.hidden.xyz, surface.normal);
    const vec3 coat = baked_coat(baked.light, sky, from_sky, surface, finish);
    const vec3 returned = CLOSE_BOUNCE * min(surface.albedo, 1.0);
    sure = mix(sure, returned * (finish.matte * open + coat), baked.share);
    blocked =
        mix(blocked,
            (1.0 - returned) * (finish.matte * (open - lost) + coat * clamp(openness, 0.0, 1.0)),
            baked.share);
}

#endif
