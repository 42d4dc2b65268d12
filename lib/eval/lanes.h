/* Arithmetic on many points at once. Shared by C and GLSL: a `real` is a float to GLSL, and to C a
 * vector of LANES floats, as wide as the instruction set that the file is compiled for. Code that
 * keeps to these names may branch on anything that all lanes share, and on any_lane(). */
#ifndef IMPASTO_LANES_H
#define IMPASTO_LANES_H

#include "base/shared.h"

#ifdef VULKAN

#define LANED
#define UNROLLED [[unroll]]
#define real float
#define real3 vec3
#define flag bool

#define spread(x) (x)
#define lesser min
#define greater max
#define magnitude abs
#define root sqrt
#define power_of pow
#define below(a, b) ((a) < (b))
#define both(a, b) ((a) && (b))
#define either(a, b) ((a) || (b))
#define unless(a, b) ((a) && !(b))
#define pick(when, a, b) ((when) ? (a) : (b))
#define any_lane(when) (when)

#define spread3(v) (v)
#define plus(a, b) ((a) + (b))
#define minus(a, b) ((a) - (b))
#define times(a, s) ((a) * (s))
#define inner dot
#define pick3 pick

#else

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

/* Callers take only the results that they need, and the compiler drops the work for the rest. */
#define LANED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

#if defined(__AVX512F__)
#define LANES 16
#define X86(operation) _mm512_##operation##_ps
#elif defined(__AVX2__)
#define LANES 8
#define X86(operation) _mm256_##operation##_ps
#elif defined(__SSE2__)
#define LANES 4
#define X86(operation) _mm_##operation##_ps
#else
#define LANES 4
#endif

typedef float real __attribute__((vector_size(4 * LANES)));
typedef int32_t whole __attribute__((vector_size(4 * LANES)));

/* Takes a float or a real, as do the macros that use it. */
#define spread(x) ((x) - (real){0})

#if LANES == 16

typedef __mmask16 flag;
#define below(a, b) _mm512_cmp_ps_mask(spread(a), spread(b), _CMP_LT_OQ)
#define pick(when, a, b) ((real)_mm512_mask_blend_ps(when, spread(b), spread(a)))

LANED uint32_t lane_bits(flag when)
{
    return when;
}

#else

typedef whole flag;
#define below(a, b) (spread(a) < spread(b))
#define pick(when, a, b) lanes_pick(when, spread(a), spread(b))

LANED real lanes_pick(flag when, real a, real b)
{
#if LANES == 8
    return X86(blendv)(b, a, (real)when);
#else
    return (real)((when & (whole)a) | (~when & (whole)b));
#endif
}

LANED uint32_t lane_bits(flag when)
{
#ifdef X86
    return (uint32_t)X86(movemask)((real)when);
#else
    return (uint32_t)((when[0] & 1) | (when[1] & 2) | (when[2] & 4) | (when[3] & 8));
#endif
}

#endif

#if defined(X86)
#define lesser(a, b) ((real)X86(min)(spread(a), spread(b)))
#define greater(a, b) ((real)X86(max)(spread(a), spread(b)))
#define root(x) ((real)X86(sqrt)(x))
#elif defined(__aarch64__)
#define lesser(a, b) ((real)vminq_f32((float32x4_t)spread(a), (float32x4_t)spread(b)))
#define greater(a, b) ((real)vmaxq_f32((float32x4_t)spread(a), (float32x4_t)spread(b)))
#define root(x) ((real)vsqrtq_f32((float32x4_t)(x)))
#else
#define lesser(a, b) pick(below(a, b), a, b)
#define greater(a, b) pick(below(b, a), a, b)

LANED real root(real x)
{
    return (real){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
}
#endif

#define both(a, b) ((flag)((a) & (b)))
#define either(a, b) ((flag)((a) | (b)))
#define unless(a, b) ((flag)((a) & ~(b)))
#define any_lane(when) (lane_bits(when) != 0)

LANED real magnitude(real x)
{
    return (real)((whole)x & INT32_MAX);
}

/* For x above zero, to about a float's precision: the series of atanh gives the logarithm of the
 * mantissa, and that of exp the power of a fraction. */
LANED real power_of(real x, real y)
{
    const whole exponent = ((whole)x - 0x3f3504f3) >> 23; /* leaves a mantissa within √2 of 1 */
    const real mantissa = (real)((whole)x - exponent * (1 << 23));
    const real s = (mantissa - 1.0f) / (mantissa + 1.0f), s2 = s * s;
    const real atanh =
        s + s * s2 * (1.0f / 3 + s2 * (1.0f / 5 + s2 * (1.0f / 7 + s2 * (1.0f / 9))));
    const real log2 = __builtin_convertvector(exponent, real) + atanh * (float)(2 / M_LN2);

    const real wanted = greater(y * log2, -60.0f);
    const whole biased = __builtin_convertvector(wanted + 127.5f, whole);
    const real f = (wanted - __builtin_convertvector(biased - 127, real)) * (float)M_LN2;
    const real tail = 1.0f / 24 + f * (1.0f / 120 + f * (1.0f / 720 + f * (1.0f / 5040)));
    return (real)(biased << 23) * (1.0f + f * (1.0f + f * (0.5f + f * (1.0f / 6 + f * tail))));
}

typedef struct real3 {
    real x, y, z;
} real3;

#define real3(x, y, z) ((real3){spread(x), spread(y), spread(z)})
#define times(a, s) lanes_times(a, spread(s))

LANED real3 spread3(vec3 v)
{
    return real3(v.x, v.y, v.z);
}

LANED real3 plus(real3 a, real3 b)
{
    return real3(a.x + b.x, a.y + b.y, a.z + b.z);
}

LANED real3 minus(real3 a, real3 b)
{
    return real3(a.x - b.x, a.y - b.y, a.z - b.z);
}

LANED real3 lanes_times(real3 a, real s)
{
    return real3(a.x * s, a.y * s, a.z * s);
}

LANED real inner(real3 a, real3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LANED real3 pick3(flag when, real3 a, real3 b)
{
    return real3(pick(when, a.x, b.x), pick(when, a.y, b.y), pick(when, a.z, b.z));
}

#endif

/* Keeps a length that will divide from being zero, without changing any that matters. */
#define LEAST_SQUARE 1e-24f

#define between(x, low, high) lesser(greater(x, low), high)

LANED real norm(real3 v)
{
    return root(inner(v, v) + LEAST_SQUARE);
}

/* a + b * s */
LANED real3 stepped(real3 a, real3 b, real s)
{
    return plus(a, times(b, s));
}

/* 1 or -1, and never 0. */
LANED real sign_of(real x)
{
    return pick(below(x, 0.0f), -1.0f, 1.0f);
}

#endif
