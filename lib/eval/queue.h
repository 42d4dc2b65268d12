/* Moving lanes to and from arrays, so that a kernel can gather those that need more work. */
#pragma once

#include "eval/lanes.h"
#include "eval/list.h"

/* The Makefile compiles each kernel for each instruction set, with SIMD as its name. */
#ifndef SIMD
#define SIMD baseline
#endif
#define JOINED(a, b) a##_##b
#define EXPANDED(macro, ...) macro(__VA_ARGS__)
#define QUOTED(word) #word
#define FOR_SIMD(name) EXPANDED(JOINED, name, SIMD)
#define SIMD_NAME EXPANDED(QUOTED, SIMD)

enum {
    VECTORS = CHILDREN / LANES,        /* that a cell's children fill */
    QUEUE_ROOM = 8 * CHILDREN + LANES, /* for eight points a voxel, and a vector past them */
};

typedef struct Triples {
    _Alignas(64) float x[QUEUE_ROOM], y[QUEUE_ROOM], z[QUEUE_ROOM];
} Triples;

LANED real lanes_load(const float *from)
{
    real x;
    memcpy(&x, from, sizeof x);
    return x;
}

LANED void lanes_store(float *to, real x)
{
    memcpy(to, &x, sizeof x);
}

/* 0, 1, 2 and so on, from `first`. */
LANED whole lanes_count(uint32_t first)
{
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    whole lanes;
    memcpy(&lanes, numbers, sizeof lanes);
    return lanes + (int32_t)first;
}

/* The lanes, numbered from `first`, that come before `end`. */
LANED flag lanes_before(uint32_t first, uint32_t end)
{
    return below(__builtin_convertvector(lanes_count(first), real), (float)end);
}

/* The inverse of lane_bits(); higher bits are ignored. */
LANED flag lanes_from_bits(uint32_t bits)
{
#if LANES == 16
    return (flag)bits;
#else
    return ((int32_t)(bits & 0xffu) & 1 << lanes_count(0)) != 0;
#endif
}

/* Stores the flagged lanes side by side, and may write over a whole vector's room. */
LANED void lanes_append(float *to, real x, flag when)
{
#if LANES == 16
    lanes_store(to, _mm512_maskz_compress_ps(when, x));
#else
    UNROLLED for (int lane = 0; lane < LANES; lane++)
    {
        *to = x[lane];
        to -= when[lane];
    }
#endif
}

LANED uint32_t lanes_flagged(flag when)
{
    return (uint32_t)__builtin_popcount(lane_bits(when));
}

LANED real3 triples_load(const Triples *from, uint32_t at)
{
    return real3(lanes_load(from->x + at), lanes_load(from->y + at), lanes_load(from->z + at));
}

LANED void triples_store(Triples *to, uint32_t at, real3 v)
{
    lanes_store(to->x + at, v.x);
    lanes_store(to->y + at, v.y);
    lanes_store(to->z + at, v.z);
}

LANED void triples_append(Triples *to, uint32_t at, real3 v, flag when)
{
    lanes_append(to->x + at, v.x, when);
    lanes_append(to->y + at, v.y, when);
    lanes_append(to->z + at, v.z, when);
}

/* Repeats an earlier triple over a vector's room, so that spare lanes do no new work. */
LANED void triples_pad(Triples *to, uint32_t at)
{
    triples_store(to, at, real3(to->x[0], to->y[0], to->z[0]));
}

/* The first voxels of the children in one of a cell's VECTORS, each `size` voxels wide. */
LANED real3 children_first(const int32_t *first, uint32_t vector, int32_t size)
{
    real steps[3];
    UNROLLED for (uint32_t axis = 0; axis < 3; axis++)
    {
        UNROLLED for (uint32_t lane = 0; lane < LANES; lane++) steps[axis][lane] =
            (float)child_step(lane, axis);
        steps[axis] = (steps[axis] + (float)child_step(vector * LANES, axis)) * (float)size
                      + (float)first[axis];
    }
    return real3(steps[0], steps[1], steps[2]);
}
