/* The tree while it is built, from the leaves up. Private to this folder. */
#pragma once

#include "base/arena.h"
#include "cluster/hilbert.h"
#include "cluster/merge.h"
#include "splat/box.h"
#include "splat/casing.h"

/* One cluster. A leaf's splats are a stretch of the sorted points; a parent has its own. */
typedef struct Part {
    Box box; /* of the points below it, in voxels */
    Splat *splats;
    Origin *origins;
    uint32_t first_point; /* in `order` */
    uint32_t first_child; /* among the closed parts */
    uint16_t count;
    uint8_t child_count;
    uint8_t level;
} Part;

typedef struct Parts {
    Part *at;
    size_t count, capacity;
} Parts;

typedef struct Builder {
    const Points *points;
    Grid grid;
    uint32_t *order;
    uint8_t *rifts;
    Parts open;   /* those with no parent yet, along the curve */
    Parts closed; /* the others; siblings lie together */
    Arena arena;  /* holds the parents' splats */
    Casing casing;
    bool is_tile; /* it fills faces of the casing */
} Builder;

/* Cuts the sorted points into the first open parts. */
bool leaves_cut(Builder *builder, Error *err);

/* Adds level upon level, until one part is left open: the root. */
bool levels_build(Builder *builder, Error *err);

/* Removes from the coarsest levels the discs that face into the model. */
bool undercuts_drop(Builder *builder, Error *err);

/* Finds the casing, and makes the coarsest levels cover as much as the model does. There must be
 * a root above level 0. */
bool levels_fit(Builder *builder, Error *err);

Casing casing_find(const Builder *builder);

/* Copies out a part's splats. */
void part_splats(Splat *out, const Part *part, const Builder *builder);
