/* How much fog a ray passes through, exactly but for its noise. */
#ifndef BODIES_GLSL
#define BODIES_GLSL

#include "light/lighting.h"
#include "slabs.glsl"
#include "view/load.glsl"
#include "view/rays.glsl"

/* An optical depth that nothing passes, whatever its noise, and sums of which stay finite. */
const float OPAQUE = 1e4;

const uint FEW_BODIES = FEATURES >> LIGHT_FOGS_SHIFT & 3u;

FogBody load_body(FogBodies bodies, uint index)
{
    Reader r = reader_at(uint64_t(bodies), index, FogBody_bytes);
    return FogBody(Transform(read_axes(r), read_vec3(r)), read_uint(r), read_float(r),
                   read_float(r), read_float(r), read_vec3(r), read_float(r), read_vec3(r),
                   read_float(r), read_vec3(r), read_float(r));
}

/* The things that may lie at a place, as bits. */
uvec2 sift(Sieves sieves, uint index, vec2 place)
{
    const ivec2 bin = ivec2(clamp((place - sieves.at[index].low) * sieves.at[index].scale, 0.0,
                                  float(SIEVE_BINS - 1u)));
    return unpackUint2x32(sieves.at[index].masks[bin.x]
                          & sieves.at[index].masks[int(SIEVE_BINS) + bin.y]);
}

/* Clears the lowest bit, and gives its number. */
uint take_lowest(inout uvec2 bits)
{
    const bool low = bits.x != 0u;
    const uint number = uint(findLSB(low ? bits.x : bits.y) + (low ? 0 : 32));
    bits &= bits - uvec2(low, !low);
    return number;
}

/* Does the statement for each bit of `bits`, with its number in `i`. Lavapipe 22.3 would run a
 * `while` once more. */
#define FOR_EACH_BIT(i, bits, statement)           \
    {                                              \
        uvec2 left_ = bits;                        \
        do {                                       \
            if (left_ != uvec2(0u)) {              \
                const uint i = take_lowest(left_); \
                statement;                         \
            }                                      \
        } while (left_ != uvec2(0u));              \
    }

/* The same for each body among `which`. A few are quicker taken whether they are among them or not,
 * so the statement must then come to nothing. */
#define FOR_EACH_BODY(body, bodies, which, statement)                                   \
    if (FEW_BODIES == 0u) {                                                             \
        FOR_EACH_BIT(i_, which, const FogBody body = load_body(bodies, i_); statement); \
    } else {                                                                            \
        [[unroll]] for (uint i_ = 0u; i_ < FEW_BODIES; i_++)                            \
        {                                                                               \
            const FogBody body = load_body(bodies, i_);                                 \
            statement;                                                                  \
        }                                                                               \
    }

Ray own_ray(FogBody body, Ray ray)
{
    return Ray(transform_apply(body.to_own, ray.origin),
               axes_apply(body.to_own.axes, ray.direction));
}

/* Where a ray enters and leaves a ball about the origin; both are the same if it misses. */
vec2 ball_span(Ray ray, float radius)
{
    const float square = max(dot(ray.direction, ray.direction), 1e-30),
                middle = -dot(ray.origin, ray.direction) / square;
    const vec3 nearest = ray.origin + middle * ray.direction;
    return middle
           + vec2(-1.0, 1.0) * sqrt(max(radius * radius - dot(nearest, nearest), 0.0) / square);
}

vec2 cube_span(Ray ray)
{
    const vec3 pace = pace_of(ray.direction, 1e-24), middle = -ray.origin * pace;
    return slabs_span(middle - abs(pace), middle + abs(pace));
}

/* 1 - exp(-x), exact for small x too. */
float opacity_of(float x)
{
    return x < 0.02 ? x * (1.0 - x * (0.5 - x / 6.0)) : 1.0 - exp(-x);
}

/* A body's fog along a ray, as an even stretch that would stop light at about the same places. */
struct Crossing {
    float from, to;
    float depth; /* optical; the stretch holds no more than THICK of it */
};

/* How far a ray goes to pass through THICK, if it ever does. It starts in a density of
 * `density` * exp(-thinning), and the thinning grows at `rate`. */
float thick_run(float density, float thinning, float rate)
{
    const float even = log(THICK / density) + thinning, bend = even + log(abs(rate) + 1e-30);
    const float curved = rate < 0.0 ? max(bend, 0.0) + log(1.0 + exp(-abs(bend)))
                                    : -log(max(1.0 - exp(min(bend, 0.0)), 1e-30));
    return bend < -6.0 ? exp(min(even, 42.0)) : curved / (abs(rate) + 1e-30);
}

/* `own` is the ray in the body's space, and `pace` its length in the world. */
Crossing cross_body(FogBody body, Ray own, float pace, vec2 limits)
{
    const vec2 span = body.shape == BODY_BOX      ? cube_span(own)
                      : body.shape == BODY_SPHERE ? ball_span(own, 1.0)
                                                  : limits;
    const float from = clamp(span.x, limits.x, limits.y), to = clamp(span.y, from, limits.y);

    /* The depth is measured from the denser end. */
    const float rate = body.falloff * own.direction.y, fall = abs(rate) * (to - from);
    const float thinning = body.falloff * own.origin.y + rate * from;
    const float run = fall > 1e-6 ? opacity_of(fall) / abs(rate) : to - from;
    const float depth =
        min(body.density * pace * run, 1e20) * exp(min((rate < 0.0 ? fall : 0.0) - thinning, 40.0));

    const float end = min(to, from + thick_run(body.density * pace, thinning, rate)),
                most = 2.0 / (abs(rate) + 1e-30);
    return Crossing(rate < 0.0 ? max(from, end - most) : from,
                    rate < 0.0 ? end : min(end, from + most), min(depth, OPAQUE));
}

float body_depth(FogBody body, Ray ray, float end)
{
    return end == FOG_ENDLESS && is_haze(body)
               ? 0.0
               : cross_body(body, own_ray(body, ray), length(ray.direction), vec2(0.0, end)).depth;
}

/* The share of light that gets through the fog from a ray's origin to `end`. Light from endlessly
 * far is taken to be what haze has left of it. */
float fog_passes(FogBodies bodies, uvec2 which, Ray ray, float end)
{
    float depth = 0.0;
    FOR_EACH_BODY(body, bodies, which, depth += body_depth(body, ray, end));
    return exp(-depth);
}

#endif
