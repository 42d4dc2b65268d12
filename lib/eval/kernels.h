/* The native inner loops. kernels.c is compiled once for each instruction set. */
#pragma once

#include "base/error.h"
#include "eval/list.h"
#include "splat/splat.h"

enum { LEAF_SPLATS_LIMIT = 3 * CHILDREN };

/* A cube of voxels, with the edits that it needs. */
typedef struct Cell {
    int32_t first[3]; /* its lowest voxel */
    int32_t size;     /* LEAF_SIZE times a power of 4 */
    List list;
} Cell;

/* What an entry of a cell's list means to each of its children, a bit each. */
typedef struct Bearing {
    uint64_t matters, decides;
} Bearing;

typedef struct Kernels {
    const char *name;
    int lanes;

    /* Returns the children that may hold surface, a bit each, and for each entry of the cell's list
     * leaves in `matters` those of them that need it. */
    uint64_t (*split)(Bearing *bearings, const Cell *cell, const Style *style);

    /* Returns how many splats it wrote, at most LEAF_SPLATS_LIMIT. */
    uint32_t (*splats)(Splat *out, const Cell *leaf, const Style *style);

    /* Returns how many words it wrote: none if the leaf is outside the band. It may write over all
     * of BRICK_WORDS_LIMIT. */
    uint32_t (*brick)(uint32_t *out, const Cell *leaf, const Style *style);
} Kernels;

/* The fastest that this processor runs, or those that IMPASTO_SIMD names. */
bool kernels_choose(const Kernels **kernels, Error *err);
