/* Repeatable random numbers. Shared by C and GLSL. */
#ifndef IMPASTO_RANDOM_H
#define IMPASTO_RANDOM_H

#include "base/shared.h"

/* Mixes all the bits of a word; the constants are Chris Wellons's "lowbias32". */
SHARED uint random_hash(uint x)
{
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

/* A word's high bits as a number from 0 up to, but not including, 1. */
SHARED float random_fraction(uint bits)
{
    return to_float(to_int(bits >> 8)) * (1.0f / 16777216.0f);
}

#ifndef VULKAN

/* A generator; its state is the seed. */
typedef struct Random {
    uint32_t state;
} Random;

static inline uint32_t random_next(Random *random)
{
    return random_hash(random->state += 0x9e3779b9u);
}

static inline float random_between(Random *random, float low, float high)
{
    return mixf(low, high, random_fraction(random_next(random)));
}

/* Uniform over the unit sphere. */
static inline vec3 random_direction(Random *random)
{
    const float z = random_between(random, -1, 1);
    const float turn = random_between(random, 0, 2 * PI);
    const float ring = sqrtf(1 - z * z);
    return vec3(ring * cosf(turn), ring * sinf(turn), z);
}

#endif
#endif
