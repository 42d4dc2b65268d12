/* Work on sixteen points at a time, written as plain loops that the compiler turns into SIMD. */
#pragma once

#include "base/memory.h"
#include "base/shared.h"
#include "base/simd.h"

#ifdef __clang__
#define NO_OVERLAP
#else
#define NO_OVERLAP _Pragma("GCC ivdep")
#endif

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `lane`
#define FOR_EACH_LANE(lane) NO_OVERLAP for (int lane = 0; lane < LANES; lane++)

typedef struct Lanes3 {
    _Alignas(sizeof(float[LANES])) float x[LANES];
    float y[LANES], z[LANES];
} Lanes3;

static inline vec3 lane_get(const Lanes3 *vectors, int lane)
{
    return vec3(vectors->x[lane], vectors->y[lane], vectors->z[lane]);
}

static inline void lane_set(Lanes3 *vectors, int lane, vec3 v)
{
    vectors->x[lane] = v.x;
    vectors->y[lane] = v.y;
    vectors->z[lane] = v.z;
}

/* A whole number that sorts as the float does; and back again. Compilers reorder only those. */
static inline int32_t sortable(uint32_t bits)
{
    return (int32_t)(bits ^ (uint32_t)((int32_t)bits >> 31) >> 1);
}

static inline float lanes_least(const float values[LANES])
{
    int32_t least = INT32_MAX;
    FOR_EACH_LANE (lane)
        least = LESSER(least, sortable(floatBitsToUint(values[lane])));
    return uintBitsToFloat((uint32_t)sortable((uint32_t)least));
}

static inline float lanes_most(const float values[LANES])
{
    int32_t most = INT32_MIN;
    FOR_EACH_LANE (lane)
        most = GREATER(most, sortable(floatBitsToUint(values[lane])));
    return uintBitsToFloat((uint32_t)sortable((uint32_t)most));
}

/* A bit for each lane whose value is below the limit. */
static inline uint32_t lanes_below(const float values[LANES], float limit)
{
    static const uint32_t bits[LANES] = {0x1,    0x2,    0x4,    0x8,   0x10,  0x20,
                                         0x40,   0x80,   0x100,  0x200, 0x400, 0x800,
                                         0x1000, 0x2000, 0x4000, 0x8000};
    uint32_t lanes = 0;
    FOR_EACH_LANE (lane)
        lanes |= bits[lane] & -(uint32_t)(values[lane] < limit);
    return lanes;
}

static inline vec3 choose3(bool first, vec3 a, vec3 b)
{
    return vec3(first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z);
}

static inline float coordinate(vec3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}
