/* Cutting a row of pieces into compact runs, each of which makes one cluster. */
#pragma once

#include <stddef.h>

#include "splat/box.h"

typedef struct Piece {
    Box box;        /* in voxels */
    uint32_t count; /* of splats, at most CLUSTER_SPLATS */

    uint32_t run; /* the result: how many pieces the run has that begins here */
    float cost;   /* of the pieces from here on */
} Piece;

/* Finds the cuts that store the splats in the fewest bits: a cluster's header costs something,
 * and so does each doubling of its box, so runs are full, except where the row jumps.
 * The splats are `spacing` voxels apart. */
void runs_cut(Piece *pieces, size_t count, size_t longest_run, float spacing);
