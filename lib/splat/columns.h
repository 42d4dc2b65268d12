/* One cluster's numbers as columns, a row for each splat, which compilers turn into vector code.
 * Every loop runs over all the rows; those past the cluster's count repeat its splats. */
#pragma once

#include "base/simd.h"
#include "splat/box.h"
#include "splat/layout.h"

enum { ROWS = CLUSTER_SPLATS };

#define FOR_EACH_ROW(i) _Pragma("omp simd") for (int(i) = 0; (i) < ROWS; (i)++)

typedef float Column[ROWS] __attribute__((aligned(64)));
typedef uint32_t WordColumn[ROWS] __attribute__((aligned(64)));

typedef struct Vectors {
    Column x, y, z;
} Vectors;

typedef struct Range {
    float low, high;
} Range;

/* Splats, unpacked. Lengths are in voxels. */
typedef struct Columns {
    int count;
    int one_sided;    /* how many splats come before the first two-sided one */
    vec3 origin;      /* the first splat's position, in model units */
    Vectors position; /* about the origin */
    Vectors normal;
    Column radius;
    WordColumn colour, finish, shape;
} Columns;

/* `count` is from 1 to ROWS. */
void columns_unpack(Columns *out, const Splat *splats, int count, float voxel);

static inline vec3 vectors_get(const Vectors *v, int row)
{
    return vec3(v->x[row], v->y[row], v->z[row]);
}

static inline void vectors_set(Vectors *v, int row, vec3 value)
{
    v->x[row] = value.x;
    v->y[row] = value.y;
    v->z[row] = value.z;
}

static inline float add_floats(float a, float b)
{
    return a + b;
}

/* Combines all rows in a fixed order, which every width of vector follows. */
static inline float column_fold(const float *column, float (*combine)(float, float))
{
    float lanes[LANES];
    memcpy(lanes, column, sizeof lanes);
    UNROLL
    for (int row = LANES; row < ROWS; row += LANES)
        for (int i = 0; i < LANES; i++)
            lanes[i] = combine(lanes[i], column[row + i]);
    UNROLL
    for (int half = LANES / 2; half > 0; half /= 2)
        for (int i = 0; i < half; i++)
            lanes[i] = combine(lanes[i], lanes[i + half]);
    return lanes[0];
}

static inline float column_mean(const float *column)
{
    return column_fold(column, add_floats) * (1.0f / ROWS);
}

static inline float column_max(const float *column)
{
    return column_fold(column, maxf);
}

static inline Range column_range(const float *column)
{
    return (Range){column_fold(column, minf), column_max(column)};
}

static inline float column_mean_product(const float *a, const float *b)
{
    Column product;
    FOR_EACH_ROW (i)
        product[i] = a[i] * b[i];
    return column_mean(product);
}

/* The first row that holds the greatest value, to 15 bits. No value is negative. */
static inline int column_peak(const float *column)
{
    int best = 0;
    for (int i = 0; i < ROWS; i++) {
        const int key = (int)(floatBitsToUint(column[i]) & 0x7fffff00u) | (ROWS - 1 - i);
        best = key > best ? key : best;
    }
    return ROWS - 1 - best % ROWS;
}

static inline vec3 vectors_mean(const Vectors *v)
{
    return vec3(column_mean(v->x), column_mean(v->y), column_mean(v->z));
}

static inline Box vectors_box(const Vectors *v)
{
    const Range x = column_range(v->x), y = column_range(v->y), z = column_range(v->z);
    return (Box){{x.low, y.low, z.low}, {x.high, y.high, z.high}};
}

static inline void vectors_project(float *out, const Vectors *v, vec3 axis)
{
    FOR_EACH_ROW (i)
        out[i] = dot(vectors_get(v, i), axis);
}
