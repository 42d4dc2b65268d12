/* The tree while it is built, from the leaves up. Private to this folder. */
#pragma once

#include "base/arena.h"
#include "cluster/hilbert.h"
#include "cluster/merge.h"
#include "splat/box.h"

/* One cluster. A leaf's splats are a stretch of the sorted points; a parent has its own. */
typedef struct Part {
    Box box; /* of the points below it, in voxels */
    Splat *splats;
    const Origin *origins;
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
} Builder;

/* Cuts the sorted points into the first open parts. */
bool leaves_cut(Builder *builder, Error *err);

/* Adds level upon level, until one part is left open: the root. */
bool levels_build(Builder *builder, Error *err);

/* Keeps the discs of the coarsest levels from sticking out of the model. */
void hull_tuck_levels(Builder *builder);

/* Copies out a part's splats. */
void part_splats(Splat *out, const Part *part, const Builder *builder);
