/* sRGB bytes, by table. */
#pragma once

#include "base/colour.h"

enum { SHADE_ROOTS = 4096 };

typedef struct ShadeTables {
    float linear[256], plain[256];
    uint8_t of_root[SHADE_ROOTS + 1];
} ShadeTables;

/* shade_prepare() fills them; it may be called again, from one thread at a time. */
extern ShadeTables shade_tables;
void shade_prepare(void);

static inline uint8_t shade_byte(float linear)
{
    return shade_tables.of_root[quantise(sqrtf(maxf(linear, 0)), SHADE_ROOTS)];
}
