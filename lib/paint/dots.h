/* A model's surface at one level of detail, in which neighbours are quickly found. Private to this
 * folder. */
#pragma once

#include "splat/lanes.h"
#include "splat/model.h"

enum { NEAR_LIMIT = 512 };

typedef struct Dot {
    vec3 position, normal;
    vec3 colour; /* sRGB, from 0 to 1 */
    Material material;
    float radius;
    bool two_sided;
} Dot;

/* What a search needs of LANES dots. */
typedef struct Pins {
    float x[LANES], y[LANES], z[LANES];
    uint32_t cell[LANES]; /* its hash */
} Pins;

/* Dots that are near in the array are near in space. */
typedef struct Dots {
    Dot *at;
    uint32_t count;
    float reach;
    uint32_t *order, *starts, mask; /* the dots, sorted by the low bits of their cells */
    Pins *pins;                     /* in that order */
} Dots;

/* The numbers of some dots. */
typedef struct Near {
    uint32_t count;
    uint32_t at[NEAR_LIMIT];
} Near;

/* Release it with dots_free(), even after a failure. */
bool dots_of_model(Dots *dots, const Model *model, float voxel, int level, float reach, Error *err);

/* `reach` is no more than that of the dots. */
void dots_near(Near *near, const Dots *dots, vec3 centre, float reach);

/* A cube of a grid. */
typedef struct Cell {
    int32_t x, y, z;
} Cell;

/* Far from the origin, where floats could not tell them apart, cells run together. */
static inline int32_t cell_along(float place, float side)
{
    const float along = clampf(place / side, -1e9f, 1e9f);
    return (int32_t)along - (along < (float)(int32_t)along);
}

static inline Cell cell_of(vec3 point, float side)
{
    return (Cell){cell_along(point.x, side), cell_along(point.y, side), cell_along(point.z, side)};
}

/* The same number for all points in a cube of this side. */
uint32_t cell_hash(vec3 point, float side);

/* Lists 0 to count - 1 by their keys, which are below `key_count`, keeping ties in order. Those
 * with key k begin at order[starts[k]]; `starts` has key_count + 1 items. */
void order_by_key(uint32_t *order, uint32_t *starts, const uint32_t *keys, uint32_t count,
                  uint32_t key_count);

void dots_free(Dots *dots);
