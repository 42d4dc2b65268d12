/* The splats of a patch, sorted into those that merge. Private to this folder. */
#pragma once

#include "splat/columns.h"

/* What a group of splats has the mean of, by weight. */
typedef enum Trait {
    TRAIT_X,
    TRAIT_Y,
    TRAIT_Z,
    TRAIT_NX,
    TRAIT_NY,
    TRAIT_NZ,
    TRAIT_RED,
    TRAIT_GREEN,
    TRAIT_BLUE,
    TRAIT_OPACITY,
    TRAIT_GLOSS,
    TRAIT_METAL,
    TRAIT_GLOW,
    TRAIT_THIN,
    TRAIT_TWO_SIDED,
    TRAIT_WEIGHT, /* the total, not a mean */
    TRAITS,
} Trait;

typedef struct Groups {
    int count;
    int of[ROWS];   /* each splat's group */
    Column sign;    /* turns a two-sided splat to face as its group does */
    int seed[ROWS]; /* each group's first splat */
    Column traits[TRAITS];
    Column reach; /* how far from its position its splats' discs go */
    Column girth; /* half the width of the thin thing that it lies on, if that is known; else 0 */
} Groups;

static inline vec3 trait_vector(const Groups *groups, Trait first, int g)
{
    return vec3(groups->traits[first][g], groups->traits[first + 1][g],
                groups->traits[first + 2][g]);
}

/* Sets TRAIT_THIN and the girth of the groups that lie on something narrower than about a cell: a
 * wire, a leaf or a speck. `cell` is its side, in voxels. */
void groups_find_thin(Groups *groups, float cell);
