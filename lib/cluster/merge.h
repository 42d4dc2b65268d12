/* Filtering one cluster's splats into those of a coarser level. */
#pragma once

#include "splat/layout.h"

/* What filtering must remember of a splat, beyond what is stored. */
typedef struct Origin {
    float weight; /* the sum of the squared radii of the finest splats behind it, in voxels */
    uint8_t rift; /* as hilbert_sort() gives it */
    bool is_thin; /* it stands mostly for something much thinner than its cell */
} Origin;

/* Splats in the order of the Hilbert curve. */
typedef struct Patch {
    int count;
    Splat splats[CLUSTER_SPLATS];
    Origin origins[CLUSTER_SPLATS];
} Patch;

/* Makes one splat for each way that the surface faces in each cell of `level`. Its disc covers
 * those that it replaces, unless they are thin or specks, which keep their area instead. */
void patch_merge(Patch *out, const Patch *in, int level, float voxel);

/* Makes one two-sided splat of them all, which as a ball looks as large as they do. */
void patch_collapse(Patch *out, const Patch *in, float voxel);
