/* Finding the splats near others. A leaf holds sixteen splats, a node sixteen boxes, and a search
 * starts from sixteen points at once, usually a leaf's, so that all the arithmetic is SIMD:
 *
 *     walk_begin(&walk, tree, &leaf->at, coarseness);  // and set walk.reach
 *     while (walk_next(&walk))
 *         for (int i = 0; i < walk.count; i++)
 *             FOR_EACH_LANE(lane)
 *                 use(walk_offset(&walk, i, lane));    // and perhaps shrink walk.reach
 */
#pragma once

#include "splat/box.h"
#include "splat/lanes.h"
#include "splat/points.h"

/* Squared distances between coordinates up to this size fit in a float. */
#define KD_COORDINATE_LIMIT 1e18f

enum {
    KD_DEPTH_LIMIT = 48,
    KD_LEAF = 1 << 30,      /* marks a child that is a leaf */
    KD_FILLER = 0x7f000000, /* the index of each repeat of the last splat that fills a leaf */
    WALK_BATCH = 3 * LANES,
};

typedef struct KdLeaf {
    Lanes3 at;
    uint32_t index[LANES]; /* of each splat */
} KdLeaf;

/* Four levels of a k-d tree. A child that is missing has an empty box. */
typedef struct KdNode {
    Lanes3 min, max;
    uint32_t child[LANES];
} KdNode;

typedef struct KdTree {
    Box box;
    KdLeaf *leaves; /* near ones are mostly near in this array too */
    KdNode *nodes;  /* the root first */
    size_t leaf_count;
    uint32_t node_count;
    char *memory;
} KdTree;

/* There is at least one splat. The tree keeps no pointer to them and takes 19 bytes for each. Its
 * leaves, and all walks, are the same for any thread count. Release it with kdtree_free(), even
 * after a failure. */
bool kdtree_build(KdTree *tree, const Points *points, Error *err);

void kdtree_free(KdTree *tree);

enum { NEARBY_LIMIT = 4 * LANES };

/* Some of the splats of several leaves. */
typedef struct Nearby {
    const KdLeaf *leaves[NEARBY_LIMIT];
    uint32_t lanes[NEARBY_LIMIT]; /* a bit for each */
    size_t count;
} Nearby;

/* Finds all splats within a squared reach of a box, in no special order. For a short reach it is
 * much quicker than a walk. False if there may be more than it holds. */
bool kdtree_nearby(Nearby *nearby, const KdTree *tree, Box box, float reach);

static inline vec3 found_position(const float *x)
{
    return vec3(x[0], x[LANES], x[2 * LANES]);
}

static inline Box lanes_box(const Lanes3 *points)
{
    return (Box){vec3(lanes_least(points->x), lanes_least(points->y), lanes_least(points->z)),
                 vec3(lanes_most(points->x), lanes_most(points->y), lanes_most(points->z))};
}

/* A node whose children are being visited. */
typedef struct WalkStep {
    _Alignas(Lanes3)
        uint32_t keys[LANES]; /* the bits of each one's squared distance, ending in its lane */
    const KdNode *node;
    uint32_t next; /* those with lower keys are done */
    bool only_one;
} WalkStep;

typedef struct Walk {
    _Alignas(Lanes3) float reach[LANES]; /* squared; how far each lane still looks. Zero for not at
                                            all */

    Lanes3 from;
    WalkStep path[KD_DEPTH_LIMIT];
    const KdTree *tree;
    Box box; /* of `from` */
    float coarseness;
    int depth;

    /* Set by walk_next(): splats that may be within reach, each as a pointer to its x in a leaf. */
    const float *found[WALK_BATCH];
    int count;
} Walk;

/* A node that is no wider than `coarseness` times its distance gives only one leaf, on its near
 * side. That bounds the cost of a long reach, and of many splats in one place. */
void walk_begin(Walk *walk, const KdTree *tree, const Lanes3 *from, float coarseness);

/* Finds some more splats, nearer ones mostly first. False if no more are within reach. */
bool walk_next(Walk *walk);

/* From a lane's point to a splat that was found. */
static inline vec3 walk_offset(const Walk *walk, int i, int lane)
{
    return sub3(found_position(walk->found[i]), lane_get(&walk->from, lane));
}

/* The index of a splat that was found. */
static inline uint32_t walk_index(const Walk *walk, int i)
{
    uint32_t index = 0;
    memcpy(&index, walk->found[i] + 3 * LANES, sizeof index);
    return index;
}
