/* The splats of one cube of voxels. Private to this folder.
 *
 * Each triangle offers the voxels near it its nearest point to their centres. A voxel sorts these
 * hits into sheets by the way that they face, and a sheet has a splat if its best hit lies within
 * the voxel. So a flat surface gets the same even splats however it was cut into triangles, and
 * a crease gets one for each face. */
#pragma once

#include "soup/bins.h"
#include "splat/points.h"

enum { TILE_VOXELS = 16 /* along a side */, VOXEL_SHEETS = 6 };

/* Faces within this cosine of each other may be layers of one surface. */
#define PARALLEL 0.95f

typedef struct Hit {
    vec3 offset; /* from the voxel's centre */
    vec3 face;
    uint32_t triangle;
    bool is_foot;  /* the centre lies squarely over the triangle, and not off one of its edges */
    bool is_owned; /* it is this voxel's to show */
    Look look;     /* not set where it could not be seen */
} Hit;

typedef struct Sheet {
    uint16_t next; /* of the same voxel, or zero */
    bool has_under;
    Hit top, under; /* the second is the next layer down, which shows if the first is sheer */

    /* Triangles smaller than the voxel, of the top's copy: their looks, weighed by area. */
    const Placed *copy;
    float area;
    Look sum;
} Sheet;

/* Starts zeroed, and serves cube after cube. */
typedef struct Tile {
    const Layout *layout;
    Cube cube;
    uint16_t firsts[TILE_VOXELS * TILE_VOXELS * TILE_VOXELS]; /* each voxel's sheet, or zero */
    uint16_t last_sheet;
    Sheet sheets[1 + VOXEL_SHEETS * TILE_VOXELS * TILE_VOXELS * TILE_VOXELS];
} Tile;

/* The voxel that holds a point of the grid. False if it is not the tile's. */
static inline bool tile_find(size_t *voxel, const Tile *tile, Point p)
{
    *voxel = 0;
    UNROLL
    for (int axis = 2; axis >= 0; axis--) {
        const double place = point_along(p, axis) - tile->cube.corner[axis];
        if (!(place >= 0 && place < TILE_VOXELS))
            return false;
        *voxel = *voxel * TILE_VOXELS + (size_t)(int)place;
    }
    return true;
}

/* Fills an empty tile whose layout and cube are set. */
void tile_gather(Tile *tile, Roll roll);

/* Appends its splats, and leaves it empty. A point p of the grid is at corner + p * voxel. */
bool tile_emit(Points *points, Tile *tile, Point corner, double voxel, Error *err);
