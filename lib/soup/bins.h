/* Sorting triangles into the cubes of a block that they come near. Private to this folder. */
#pragma once

#include "soup/facet.h"

/* Triangles by their numbers, in order. */
typedef struct Roll {
    const uint32_t *numbers; /* NULL stands for 0, 1, 2 and so on */
    size_t count;
} Roll;

typedef struct Cube {
    int32_t corner[3], side; /* in voxels */
} Cube;

/* Set the first three members in a zeroed one. */
typedef struct Bins {
    Cube first;
    int32_t counts[3];
    size_t slices; /* how many threads can share the work */

    size_t *ends; /* for each slice, then each bin, where its run of numbers ends */
    uint32_t *numbers;
} Bins;

bool bins_fill(Bins *bins, const Layout *layout, Roll roll, Error *err);

size_t bins_count(const Bins *bins);
Roll bins_roll(const Bins *bins, size_t bin);
Cube bins_cube(const Bins *bins, size_t bin);

void bins_free(Bins *bins);
