/* Choosing the axes of a cluster's box. */
#pragma once

#include "splat/columns.h"

/* Sets the cluster's turn so that its splats fit a small box and their normals gather about its Z
 * axis, with any flat face along a side. Then moves them into those axes. The normals of a
 * two-sided cluster are turned to one side first. `given`, if not NULL, are the axes to take. */
void orient_cluster(Cluster *cluster, Columns *splats, const Axes *given);
