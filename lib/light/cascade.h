/* Cascades: boxes of growing size about ever deeper parts of what a camera sees, so that shadow
 * maps and voxel grids can be about as fine, on the screen, at every depth. */
#pragma once

#include "light/lighting.h"
#include "view/world.h"

/* A box cut into square cells, which lie on a lattice that does not move with the camera. */
typedef struct Cascade {
    vec3 corner;
    vec3 cells; /* along each axis, a multiple of 4 */
    float cell;
} Cascade;

typedef struct CascadeRequest {
    Axes axes;         /* of the space that the boxes are in */
    bool flat;         /* their depth in that space does not matter */
    bool whole;        /* the last must hold the whole world, whether it is seen or not */
    float cells;       /* along a box's longest side, before it is rounded out */
    float finest_cell; /* in the world's finest voxels */
} CascadeRequest;

/* Writes up to CASCADE_LIMIT, the finest first, and returns how many. `lit` holds all that needs
 * them; the world is not empty. */
uint cascades_fit(Cascade *out, const CascadeRequest *request, const View *camera,
                  const World *world, Box lit);
