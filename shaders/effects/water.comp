/* opening.glsl, for a level sheet of water.
 *
 * Both views are drawn as if it were flat, and only where it is seen. A wave bends a pixel's ray,
 * which is then followed through those views' depths. So a reflection stays joined to what stands
 * in the water, and no ray finds the inside of a solid that the sheet cuts open. */
#version 460
#include "prelude.glsl"

#include "effects/water.h"

const bool RELAYS = false, CLEAR = false;
const uint SIDES = 2u;
#include "opening.glsl"

#include "fresnel.glsl"
#include "waves.glsl"

const float WATER_INDEX = 1.33;

/* The share of their true bend that reflected rays take, which keeps them near what was drawn; and
 * the bend of refracted ones, for a slope of 1. */
const float MIRROR_BEND = 0.45, REFRACTED_BEND = 0.3;
/* In radians, at a blur of 1. */
const float BLUR = 0.012;
/* Even the calmest waves spread a glint by this much. */
const float LEAST_ROUGHNESS = 0.02;

/* Slopes that face the eye are darker by this many stops, so that waves show under any sky. */
const float RELIEF = 1.2;

/* In pixels, at a zoom of a half: see afloat(). */
const float MARGIN = 2.0;

/* History is trusted by half where reflections slide by four pixels. */
const float SLIP_DOUBT = 1.0 / 16.0;

/* The first guess stands, with this much doubt, if it leads to a pixel that was not drawn. */
const float UNSEEN_MISS = 0.1;
const float GUESSES[3] = float[](0.0, 0.3, 1.0);
const int TAPS = 3;
/* A ray has passed by what lies at less than this share of its way. */
const float PASSED = 0.25;

/* A bent ray, in the outer view's pixels. At the share `s` of its way it is at start + s * bend,
 * and its depth is the sheet's over 1 - s. */
struct Path {
    vec2 start, bend;
    mat2 spread; /* of the rays about it, at its end */
    float depth;
};

/* A pixel of an inner view. */
struct Spot {
    uint index;
    float share; /* of a path's way at which it would meet what is there */
    bool drawn;
};

/* What a view shows about the end of a path. */
struct Sight {
    vec4 drawn;
    float share; /* of the path's way, at which that lies */
    uint index;  /* of one of those pixels */
    vec2 place;
};

/* Free to load here; see reader.glsl. */
Sheet sheet = Sheets(args.effect).at[0];

/* Between the spread of slopes and the gloss that finish_of() takes to it. GGX has a much longer
 * tail than waves have, so its alpha is only this share of theirs. */
const float NARROWED = 0.45;

float gloss_of(float roughness)
{
    return (1.0 - sqrt(NARROWED * roughness)) / 0.95;
}

float roughness_of(float gloss)
{
    return (1.0 - 0.95 * gloss) * (1.0 - 0.95 * gloss) / NARROWED;
}

float opening_depth(Glance glance)
{
    const vec3 eye = transform_apply(sheet.to_own, glance.ray.origin);
    const vec3 way = axes_apply(sheet.to_own.axes, glance.ray.direction);
    const float height = sheet.side * eye.y, fall = -sheet.side * way.y;
    const float depth = height / max(fall, 1e-20);
    return fall > 0.0 && height > 0.0 && all(lessThanEqual(abs(eye.xz + depth * way.xz), vec2(1.0)))
               ? depth
               : NEVER;
}

mat2 level_part(Axes axes)
{
    return mat2(axes.x.xz, axes.z.xz);
}

mat2 footprint_in_waves(Glance glance, float depth)
{
    return level_part(sheet.to_waves.axes) * footprint_of(glance.view, glance.ray, depth);
}

/* Where a pixel looks in an inner view. A coarse pixel just before a waterline may see into the
 * solid, through the cut, so one that is further out is taken instead. */
vec2 afloat(Glance glance, Record inner)
{
    View outer = glance.view;
    const vec2 place = vec2(ivec2(glance.pixel)), up = vec2(outer.axes.x.y, outer.axes.y.y);
    const vec2 margin =
        up * (sheet.side * MARGIN * (1.0 / inner.zoom - 1.0) * inversesqrt(dot(up, up) + 0.01));
    const vec2 pixel = floor(place * inner.zoom + inner.shift + glance.chance);
    const vec2 middle = (pixel - inner.views[VIEW_SAMPLE].centre) / inner.zoom + outer.centre;
    return is_own(outer, index_near(outer, middle + margin)) ? place : place - 2.0 * margin;
}

Face opening_face(Glance glance, float depth)
{
    const vec3 point = glance.ray.origin + depth * glance.ray.direction;
    const Chop chop = HAS(WATER_FLAT) ? Chop(vec2(0.0), 0.0)
                                      : chop_at(sheet, transform_apply(sheet.to_waves, point).xz,
                                                footprint_in_waves(glance, depth));
    const vec2 slope = chop.slope * level_part(sheet.to_waves.axes) / sheet.to_waves.axes.y.y;
    const float least = LEAST_ROUGHNESS * min(4.0 * sheet.waves + sheet.rain, 1.0);
    return Face(sheet.side * normalize(vec3(-slope.x, 1.0, -slope.y)),
                HAS(OPENING_DATA) ? sheet.colour : vec3(0.0),
                gloss_of(sqrt(chop.variance + least * least)), HAS(OPENING_DATA) ? 0.0 : 1.0,
                vec2[](afloat(glance, INNER[0]), afloat(glance, INNER[1])));
}

Spot spot_at(View outer, Record inner, Path path, vec2 place)
{
    View view = inner.views[VIEW_SAMPLE];
    const vec2 last = vec2(ivec2(outer.width, outer.height) - 1);
    place = last - abs(last - abs(place)); /* folded in at the picture's edges */
    const uint index = index_near(view, place * inner.zoom + inner.shift);
    const uint high = mark_high_at(view.target, index);
    const float share =
        high == NO_MARK ? 1.0 : 1.0 - path.depth * view.depth_scale / mark_depth(high);
    return Spot(index, clamp(share, 0.0, 1.0), high != MASKED);
}

/* How far along the path it meets anything. What lies at a few places along it gives guesses, and
 * of those that prove true the earliest wins. */
float follow(View outer, Record inner, Path path, int guesses)
{
    float best = 0.0, least = NEVER;
    UNROLL
    for (int i = 0; i < guesses; i++) {
        const Spot hint = spot_at(outer, inner, path, path.start + GUESSES[i] * path.bend);
        const float share = hint.drawn ? hint.share : 0.5 * GUESSES[i];
        const Spot spot = spot_at(outer, inner, path, path.start + share * path.bend);
        const float miss = spot.drawn ? abs(spot.share - share) : i == 0 ? UNSEEN_MISS : NEVER;
        const float doubt = miss + 0.2 * share;
        best = doubt < least ? (spot.drawn ? min(share, spot.share) : share) : best;
        least = min(doubt, least);
    }
    return best;
}

/* The mean of a view's pixels about a share of a path's way. The pixel `own` stands in for those
 * that it cannot meet. */
Sight gather(Glance glance, Record inner, Path path, float share, uint own)
{
    const mat2 spread = share * path.spread + mat2(0.9 * (1.0 / inner.zoom - 1.0));
    const vec2 turn = swing(glance.chance.y);
    Sight sight = Sight(vec4(0.0), 0.0, own, path.start + share * path.bend);
    UNROLL
    for (int i = 0; i < TAPS; i++) {
        const float angle = 2.0 * PI * i / TAPS, out_by = sqrt((i + glance.chance.x) / TAPS);
        const vec2 way = mat2(turn, -turn.y, turn.x) * vec2(cos(angle), sin(angle)) * out_by;
        const Spot spot = spot_at(glance.view, inner, path, sight.place + spread * way);
        const bool met = spot.drawn && spot.share >= PASSED * share;
        sight.index = met ? spot.index : sight.index;
        const vec4 drawn = sum_at(inner.sums, sight.index) / TAPS;
        sight.drawn += drawn;
        sight.share += drawn.a * (met ? spot.share : share);
    }
    sight.share /= max(sight.drawn.a, 1e-9);
    return sight;
}

/* What one of the views shows along a ray that is bent so. If that is in the water's own body, it
 * fades with depth and has no sky behind it. */
vec3 seen_along(Glance glance, Texel texel, uint side, vec2 bend, mat2 spread)
{
    Record inner = INNER[side];
    const bool mirror = side == WATER_MIRROR, submerged = mirror == (sheet.side < 0.0);
    const Path path = Path(afloat(glance, inner), bend, spread, texel.depth);
    const uint own = mirror ? texel.hidden : texel.aside;
    const float share = follow(glance.view, inner, path, mirror ? GUESSES.length() : 1);
    const Sight sight = HAS(WATER_FLAT) && mirror
                            ? Sight(sum_at(inner.sums, own), 0.0, own, path.start)
                            : gather(glance, inner, path, share, own);

    const vec4 fog = inner.background_share * sum_at(inner.background, sight.index);
    const vec3 behind =
        submerged ? sheet.deep
                  : min(backdrop_at(inner, sight.place * inner.zoom + inner.shift, glance.chance),
                        mirror ? sheet.brightest : NEVER);
    const vec3 bare = fog.rgb + (1.0 - fog.a) * behind;
    const float sunk =
        abs(glance.ray.direction.y) * texel.depth * sight.share / max(1.0 - sight.share, 1e-6);
    const vec3 kept = mirror ? vec3(1.0) : exp(-sunk * sheet.absorbed);
    return has_side(side) ? bare + kept * (sight.drawn.rgb - sight.drawn.a * bare)
           : submerged    ? behind
                          : args.sky;
}

/* How far a ray's pixel moves as its direction does. */
vec2 shift_of(View view, vec3 way, vec3 change)
{
    const vec3 own = axes_project(view.axes, way), by = axes_project(view.axes, change);
    return (by.xy - own.xy * (by.z / own.z)) * (view.focal / own.z);
}

/* From the surface's slope to that shift, if it turns the ray by `level` times the slope, and up by
 * `upright` times the slope along the ray. */
mat2 bending(View view, vec3 way, float level, float upright)
{
    return mat2(shift_of(view, way, vec3(level, upright * way.x, 0.0)),
                shift_of(view, way, vec3(0.0, upright * way.z, level)));
}

Passed opening_light(Glance glance, Texel texel, Beyond first, Beyond second)
{
    const bool above = sheet.side > 0.0;
    const vec3 way = normalize(glance.ray.direction), normal = normal_unpack(texel.normal);
    const vec2 slope = -normal.xz / normal.y;
    const float rough =
        max(roughness_of(material_gloss(Material(0u, texel.finish))) - LEAST_ROUGHNESS, 0.0);

    const mat2 mirroring = MIRROR_BEND * bending(glance.view, way, 2.0 * way.y, -2.0);
    const mat2 refracting = REFRACTED_BEND * bending(glance.view, way, sheet.side, -0.5);
    const mat2 blur = mat2(BLUR * sheet.blur * glance.view.focal) + refracting * rough;
    const vec3 mirrored =
        seen_along(glance, texel, WATER_MIRROR, mirroring * slope, mirroring * rough);
    const vec3 beyond = seen_along(glance, texel, WATER_BEYOND, refracting * slope, blur);

    /* Of rough water, a low eye sees the slopes that face it. */
    const float cosine = length(vec2(max(-dot(way, normal), 0.0), rough));
    const float reflected =
        mix(fresnel(cosine, above ? WATER_INDEX : 1.0 / WATER_INDEX), 1.0, sheet.mirror);
    const vec3 ahead = way - glance.view.axes.y;
    const float relief = exp2(-RELIEF * clamp(dot(slope, ahead.xz), -0.4, 0.4));
    const float passed = (1.0 - reflected) * relief;
    const vec3 shares[2] = vec3[](reflected * mirrored, passed * beyond);
    return Passed(shares[0] + shares[1] + passed * relief * relief * sheet.glow,
                  luminance(shares[0]) >= luminance(shares[1]) || !has_side(WATER_BEYOND)
                      ? WATER_MIRROR
                      : WATER_BEYOND);
}

/* From 0 to 1: how much its look changes from one frame to the next, for waves that can be seen. */
float stir_at(mat2 footprint)
{
    const float across = length(footprint[1]) + length(footprint[0]);
    const float finest = min(LOST / across, pow(SHORTER, float(TRAINS)));
    const float waves = sheet.waves * sqrt(finest) * smoothstep(0.5, 3.0, finest);
    const float rain = 6.0 * sqrt(sheet.rain) * smoothstep(0.3, 2.0, LOST / (across * sheet.drops));
    return 1.0 - exp(-18.0 * sheet.pace * (waves + rain));
}

/* Calm water moves with what it shows. Choppy water moves with its own surface, over which
 * reflections slide, by as much as the sky does at the most. */
Track opening_track(Glance glance, Texel texel, Beyond beyond)
{
    const vec3 way = glance.ray.direction, point = glance.ray.origin + texel.depth * way;
    Track track = track_through(beyond, NEVER);
    if (HAS(WATER_CHOPPY)) {
        track = track_between(glance.record, point, point, texel.depth);
        track.approach -= glance.record.shrinking;
        const vec2 slip = track.motion - track_between(glance.record, way, way, NEVER).motion;
        track.trust /= 1.0 + SLIP_DOUBT * dot(slip, slip);
    }
    if (!HAS(WATER_FLAT))
        track.trust *= 1.0 - stir_at(footprint_in_waves(glance, texel.depth));
    return track;
}
