/* The waters that glow, as a bake takes them: sheer, level facets that face both ways. */
#pragma once

#include "view/world.h"

/* Of those facets. They glow the more brightly for the rays that pass through. */
#define POOL_OPACITY 0.4f

typedef struct Pool {
    Transform to_own; /* where it is the square from -1 to 1 in x and z */
    Box box;
    vec3 glow;  /* radiance */
    bool broad; /* rays find it by chance, and need no beacon */
} Pool;

typedef struct Pools {
    Pool at[SCENE_OPENING_LIMIT];
    size_t count;
} Pools;

void pools_find(Pools *pools, const Stage *stage, const Survey *survey);

/* A box, joined with the pools as far as `reach` times its own size from it. */
Box pools_join(const Pools *pools, Box box, float reach);

/* The share of a level square, with its least corner at a place, that a pool covers. */
float pool_cover(const Pool *pool, vec3 corner, float side);
