/* Simplifying one region of a mesh on one thread. Its border stays as it is. */
#pragma once

#include "mesh/fan.h"

typedef struct Face {
    Triangle triangle;
    Drift drift;
} Face;

/* Merges vertices of these faces, and leaves the faces that remain at the start of the array. None
 * drifts past `tolerance`, and no one merge moves the surface by more than `stride`. */
bool region_simplify(Face *faces, size_t *count, const Vertex *vertices, float tolerance,
                     float stride, Error *err);
