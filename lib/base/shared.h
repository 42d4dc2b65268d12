/* The common ground of C and GLSL. A header that includes this one, and keeps to its names,
 * compiles as both; shaders include "prelude.glsl" first. Such headers use include guards, since
 * GLSL has no `#pragma once`, and C gains GLSL's types and built-in functions. */
#ifndef IMPASTO_SHARED_H
#define IMPASTO_SHARED_H

#define PI 3.14159265358979f

#ifdef VULKAN

#define SHARED
#define STRUCT(Name) struct Name
#define ASSERT_SIZE(Name, bytes) const uint Name##_bytes = bytes
#define ADDRESS(Block) Block
#define UNROLL [[unroll]]

#define to_float(x) float(x)
#define to_int(x) int(x)
#define to_uint(x) uint(x)

#define absf abs
#define minf min
#define maxf max
#define clampf clamp
#define mixf mix
#define sqrtf sqrt
#define floorf floor
#define exp2f exp2
#define log2f log2
#define powf pow
#define sinf sin
#define cosf cos
#define atan2f atan

#define add3(a, b) ((a) + (b))
#define sub3(a, b) ((a) - (b))
#define mul3(a, b) ((a) * (b))
#define scale3(a, s) ((a) * (s))
#define min3(a, b) min(a, b)
#define max3(a, b) max(a, b)

float half_to_float(uint bits)
{
    return unpackHalf2x16(bits).x;
}

uint float_to_half(float x)
{
    return packHalf2x16(vec2(x, 0.0));
}

#else

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Marks a function that both languages compile. */
#define SHARED static inline
/* Opens a struct that both lay out alike: 4- and 8-byte members, in scalar block layout. */
#define STRUCT(Name)          \
    typedef struct Name Name; \
    struct Name
#define ASSERT_SIZE(Name, bytes) _Static_assert(sizeof(Name) == (bytes), "must match GLSL")
/* A device address; to GLSL, a reference to a block declared with BUFFER(). */
#define ADDRESS(Block) uint64_t
/* Stands before a short loop of constant length. */
#define UNROLL _Pragma("GCC unroll 16")

#define to_float(x) ((float)(x))
#define to_int(x) ((int)(x))
#define to_uint(x) ((uint)(x))

typedef uint32_t uint;

typedef struct vec2 {
    float x, y;
} vec2;

typedef struct vec3 {
    float x, y, z;
} vec3;

#define vec2(x, y) ((vec2){x, y})
#define vec3(x, y, z) ((vec3){x, y, z})

#define absf fabsf

/* Unlike fminf() and fmaxf(), these are one instruction. */
SHARED float minf(float a, float b)
{
    return a < b ? a : b;
}

SHARED float maxf(float a, float b)
{
    return a > b ? a : b;
}

SHARED float clampf(float x, float low, float high)
{
    return minf(maxf(x, low), high);
}

SHARED float mixf(float a, float b, float t)
{
    return a + (b - a) * t;
}

SHARED vec3 add3(vec3 a, vec3 b)
{
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

SHARED vec3 sub3(vec3 a, vec3 b)
{
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

SHARED vec3 mul3(vec3 a, vec3 b)
{
    return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

SHARED vec3 scale3(vec3 a, float s)
{
    return vec3(a.x * s, a.y * s, a.z * s);
}

SHARED vec3 min3(vec3 a, vec3 b)
{
    return vec3(minf(a.x, b.x), minf(a.y, b.y), minf(a.z, b.z));
}

SHARED vec3 max3(vec3 a, vec3 b)
{
    return vec3(maxf(a.x, b.x), maxf(a.y, b.y), maxf(a.z, b.z));
}

SHARED float dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

SHARED vec3 cross(vec3 a, vec3 b)
{
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

SHARED float length(vec3 a)
{
    return sqrtf(dot(a, a));
}

SHARED vec3 normalize(vec3 a)
{
    return scale3(a, 1.0f / length(a));
}

SHARED uint floatBitsToUint(float x)
{
    uint bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

SHARED float uintBitsToFloat(uint bits)
{
    float x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* The low 16 bits as an IEEE half. Infinities and NaNs come out as finite numbers above 65504. */
SHARED float half_to_float(uint bits)
{
    return uintBitsToFloat((bits & 0x8000u) << 16 | (bits & 0x7fffu) << 13) * 0x1p112f;
}

/* The nearest half, saturating at 65504. */
SHARED uint float_to_half(float x)
{
    const uint magnitude = floatBitsToUint(minf(absf(x), 65504.0f) * 0x1p-112f);
    return (floatBitsToUint(x) >> 16 & 0x8000u) | (magnitude + 0x1000u) >> 13;
}

#endif

/* `width` bits of a word, from bit `shift` up. The width is below 32. */
SHARED uint bits_of(uint word, uint shift, uint width)
{
    return (word >> shift) & ((1u << width) - 1u);
}

/* A number from 0 to 1 as a whole number from 0 to `top`. */
SHARED uint quantise(float x, float top)
{
    return to_uint(to_int(clampf(x, 0.0f, 1.0f) * top + 0.5f));
}

/* Two unit vectors that make a right-handed frame with a third (Duff et al., 2017). */
STRUCT(Tangents)
{
    vec3 u;
    vec3 v;
};

SHARED Tangents tangents_of(vec3 n)
{
    const float side = n.z >= 0.0f ? 1.0f : -1.0f;
    const float a = -1.0f / (side + n.z);
    const float b = n.x * n.y * a;
    Tangents t;
    t.u = vec3(1.0f + side * n.x * n.x * a, side * b, -side * n.x);
    t.v = vec3(b, side + n.y * n.y * a, -n.y);
    return t;
}

#endif
