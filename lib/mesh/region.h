/* Simplifying one region of a mesh on one thread. Its border stays as it is. */
#pragma once

#include "mesh/net.h"

/* What all the regions of a mesh share. */
typedef struct Merging {
    const Vertex *vertices;
    float *needs;    /* by vertex, and zero at first: the stride at which it is next worth trying */
    float tolerance; /* no face drifts past it */
    float stride;    /* the most that one merge may move the surface */
} Merging;

/* Merges vertices of these faces, and leaves the faces that remain at the start of the array. */
bool region_simplify(Face *faces, size_t *count, const Merging *merging, Error *err);
