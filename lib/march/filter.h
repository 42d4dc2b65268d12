/* Means of normals and materials, for coarser levels and for proxies. Private to this folder. */
#pragma once

#include "march/level.h"

enum { FILTER_STEPS = 4096 };

/* Tables between sRGB bytes and linear light. The second goes by the root of the light. */
typedef struct Filter {
    float linear[256];
    uint8_t srgb[FILTER_STEPS];
} Filter;

/* A weighted sum of crossings. */
typedef struct Blend {
    float parts[12];
} Blend;

Filter filter_make(void);

/* One crossing, with a weight of one. */
Blend blend_of(vec3 normal, Material material, const Filter *filter);

static inline void blend_add(Blend *sum, const Blend *more, float weight)
{
#pragma omp simd
    for (int i = 0; i < 12; i++)
        sum->parts[i] += weight * more->parts[i];
}

float blend_weight(const Blend *blend);

/* Neither zero, nor of unit length. */
vec3 blend_normal(const Blend *blend);

Material blend_material(const Blend *blend, const Filter *filter);

/* Completes a record that has only its samples, from the eight finer records within it: X changes
 * fastest, and those with no crossings are NULL. */
void filter_crossings(uint32_t *record, const uint32_t *const children[8], const Filter *filter);
