/* From a mesh to one splat for each voxel of its surface. */
#pragma once

#include "base/report.h"
#include "soup/soup.h"
#include "splat/points.h"

enum {
    VOXELISE_GRID_LIMIT = 32768, /* voxels along a side */
    VOXELISE_RESOLUTION = 1000,
    VOXELISE_USUAL_SPLATS = 20000000,
};

/* With neither, it is VOXELISE_RESOLUTION, or less if that would pass VOXELISE_USUAL_SPLATS. */
typedef struct Fineness {
    int resolution; /* voxels along the longest side; or zero */
    double voxel;   /* in the file's units; or zero */
} Fineness;

static inline bool fineness_is_given(Fineness fineness)
{
    return fineness.resolution > 0 || fineness.voxel > 0;
}

typedef struct Voxelised {
    Points *points;   /* empty at first */
    StreamHead *head; /* it is given its origin, voxel and bounds */
    size_t dropped;   /* triangles that were not finite */
} Voxelised;

/* The result is the same for any thread count. The soup's pictures are decoded on the way. */
bool soup_voxelise(Voxelised *out, Soup *soup, Fineness fineness, Report *report, Error *err);
