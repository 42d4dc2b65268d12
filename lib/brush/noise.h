/* Smooth random functions. */
#pragma once

#include "base/random.h"

/* From 0 at `from` to 1 at `to`, which may be the lesser, and level at both. */
static inline float ramp(float from, float to, float x)
{
    const float t = clampf((x - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

/* From -1 to 1. */
static inline float noise_knot(uint32_t seed, int place)
{
    return 2 * random_fraction(random_hash(seed + (uint32_t)place * 0x9e3779b9u)) - 1;
}

/* From -1 to 1, with about one hill or dale in each unit. */
static inline float noise_line(uint32_t seed, float x)
{
    const float knot = floorf(x);
    return mixf(noise_knot(seed, (int)knot), noise_knot(seed, (int)knot + 1), ramp(0, 1, x - knot));
}

static inline float noise_plane(uint32_t seed, float x, float y)
{
    const uint32_t stride = 0x632be5abu;
    const float knot = floorf(y);
    const uint32_t row = seed + (uint32_t)(int)knot * stride;
    return mixf(noise_line(row, x), noise_line(row + stride, x), ramp(0, 1, y - knot));
}
