/* The grid for a sculpt: one voxel size, and a tight box, for all of its frames. */
#pragma once

#include "eval/volume.h"

/* Fails, saying that the sculpt has no surface. */
bool bounds_refuse_empty(const Sculpt *sculpt, Error *err);

/* With no `voxel`, the surface's longest side is `resolution` voxels. A sculpt with no surface is
 * an error. The result is the same for any thread count. The pose is left at some frame. */
bool bounds_find(Grid *grid, Pose *pose, const Sculpt *sculpt, const Kernels *kernels, double voxel,
                 int resolution, Error *err);
