/* Vectors of whole numbers, which every machine computes alike. C's operators work on them. */
#pragma once

#include "base/memory.h"
#include "base/shared.h"

enum { UNIT_BITS = 14, UNIT = 1 << UNIT_BITS }; /* the length of a direction */

/* x, y and z, and a fourth part that means nothing but stays as small. */
typedef int32_t Ints __attribute__((vector_size(16)));

static inline Ints ints_all(int32_t value)
{
    return (Ints){value, value, value, value};
}

static inline Ints ints_clamp(Ints v, Ints low, Ints high)
{
    for (int a = 0; a < 4; a++)
        v[a] = LESSER(GREATER(v[a], low[a]), high[a]);
    return v;
}

static inline Ints ints_hold(Ints v, int32_t size)
{
    return ints_clamp(v, ints_all(-size), ints_all(size));
}

/* Negates where `signs` is negative. */
static inline Ints ints_flip(Ints v, Ints signs)
{
    return (v ^ signs >> 31) - (signs >> 31);
}

static inline Ints ints_abs(Ints v)
{
    for (int a = 0; a < 4; a++)
        v[a] = abs(v[a]);
    return v;
}

static inline int32_t ints_sum(Ints v)
{
    return (v + (Ints){v[1], v[2], v[0], v[3]} + (Ints){v[2], v[0], v[1], v[3]})[0];
}

static inline int32_t ints_dot(Ints a, Ints b)
{
    return ints_sum(a * b);
}

/* Bit a is set where part a is not zero. */
static inline int32_t ints_bits(Ints v)
{
    return ints_sum((v != 0) & (Ints){1, 2, 4});
}

/* The distance along the axes. */
static inline int32_t ints_apart(Ints a, Ints b)
{
    return ints_sum(ints_abs(a - b));
}

/* Rounded down. */
static inline int32_t ints_length(Ints v)
{
    return (int32_t)sqrt(ints_dot(v, v));
}

/* Exactly a / b, with 1 for a `b` of zero; processors divide vectors only as floating point. */
static inline Ints ints_divide(Ints a, Ints b)
{
    typedef double Reals __attribute__((vector_size(32)));
    return __builtin_convertvector(
        __builtin_convertvector(a, Reals) / __builtin_convertvector(b - (b == 0), Reals), Ints);
}

/* A matrix of three columns times a vector, over 2^bits. */
static inline Ints ints_mix(const Ints columns[3], Ints v, int bits)
{
    return (columns[0] * v[0] + columns[1] * v[1] + columns[2] * v[2] + (1 << bits) / 2) >> bits;
}

/* The columns are directions. */
static inline Ints ints_turn(const Ints columns[3], Ints v)
{
    return ints_mix(columns, v, UNIT_BITS);
}
