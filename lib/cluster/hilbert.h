/* Ordering points along a Hilbert curve through the voxel grid. */
#pragma once

#include "base/affine.h"
#include "splat/points.h"

/* A cube of 2^levels voxels a side. A cell of level L is 2^L voxels wide. */
typedef struct Grid {
    Point corner; /* in voxels */
    double voxel;
    int levels;
} Grid;

/* Fills `order` with the points' indices along the curve, which keeps each cell of each level
 * together. `rifts[i]` counts the levels at which order[i] begins a new cell. Points in one voxel
 * keep their order. */
bool hilbert_sort(uint32_t *order, uint8_t *rifts, const Points *points, const Grid *grid,
                  Error *err);
