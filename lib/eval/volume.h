/* A pose on a grid: its edits in voxels, ready to be evaluated. */
#pragma once

#include "eval/kernels.h"
#include "sculpt/pose.h"

enum {
    GRID_LIMIT = 32768,        /* voxels along a side of the surface's box */
    EDIT_REACH_LIMIT = 2000000 /* voxels from an edit's centre to its edge */
};

typedef struct Grid {
    double voxel;
    double origin[3]; /* where voxel (0, 0, 0) begins; a whole number of voxels from the user's */
    Extent extent;    /* holds all of the surface that is wanted, in the user's space */
} Grid;

/* Set `kernels`, `for_bricks` and `style.heat` in a zeroed one, which then serves pose after pose.
 */
typedef struct Volume {
    const Kernels *kernels;
    bool for_bricks;
    Style style;
    List list; /* of every edit */
    size_t piece_count;

    Edit *edits;
    Piece *pieces;
    uint32_t *entries;
    size_t edit_capacity, piece_capacity, entry_capacity;
} Volume;

/* A grid with that voxel over an extent. Its origin is the user's unless the extent is far away. */
Grid grid_over(const Extent *extent, double voxel);

/* The grid's extent as a box in voxels. */
Style grid_style(const Grid *grid);

/* The grid's extent is not much above GRID_LIMIT voxels. The volume keeps no pointer to the pose.
 */
bool volume_set(Volume *volume, const Pose *pose, const Grid *grid, Error *err);

void volume_free(Volume *volume);
