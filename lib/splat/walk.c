/* Searching the tree of kdtree.h. */
#include "base/memory.h"
#include "splat/kdtree.h"

static inline float squared_gap(Box a, Box b)
{
    const vec3 nearest = max3(a.min, b.min), furthest = min3(a.max, b.max);
    const vec3 d = sub3(max3(nearest, furthest), furthest);
    return dot(d, d);
}

static inline Box child_box(const KdNode *node, int lane)
{
    return (Box){lane_get(&node->min, lane), lane_get(&node->max, lane)};
}

static inline void enter(Walk *walk, const KdNode *node, int children)
{
    int32_t keys[LANES], ranks[LANES];
    FOR_EACH_LANE (lane)
        keys[lane] = (int32_t)(floatBitsToUint(squared_gap(walk->box, child_box(node, lane)))
                               / LANES * LANES)
                     + lane;
    rank_lanes(ranks, keys, keys, LANES);

    WalkStep *step = &walk->path[walk->depth++];
    step->node = node;
    step->next = 0;
    step->end = children;
#pragma GCC unroll LANES
    for (int lane = 0; lane < LANES; lane++)
        step->order[ranks[lane]] = (uint32_t)keys[lane];
}

VECTORISED void walk_begin(Walk *walk, const KdTree *tree, const Lanes3 *from, float coarseness)
{
    walk->tree = tree;
    walk->from = *from;
    walk->box = (Box){vec3(lanes_least(from->x), lanes_least(from->y), lanes_least(from->z)),
                      vec3(lanes_most(from->x), lanes_most(from->y), lanes_most(from->z))};
    walk->coarseness = coarseness;
    walk->depth = 0;
    enter(walk, tree->nodes, LANES);
}

/* Lanes may lie far apart, or differ much in reach, so a node must be near one of them. */
static inline void enter_if_reached(Walk *walk, const KdNode *node, Box box)
{
    float gaps[LANES];
    FOR_EACH_LANE (lane) {
        const vec3 p = lane_get(&walk->from, lane);
        const float gap = squared_gap(box, (Box){p, p});
        gaps[lane] = gap < walk->reach[lane] ? gap : INFINITY;
    }
    const float gap = lanes_least(gaps);
    const vec3 size = box_size(box);
    if (gap < INFINITY)
        enter(walk, node, dot(size, size) > walk->coarseness * walk->coarseness * gap ? LANES : 1);
}

static inline int gather(const float **found, Box box, const KdLeaf *leaf, float reach)
{
    int32_t is_near[LANES];
    FOR_EACH_LANE (lane) {
        const vec3 p = lane_get(&leaf->at, lane);
        is_near[lane] = squared_gap(box, (Box){p, p}) < reach;
    }
    size_t count = 0;
#pragma GCC unroll LANES
    for (int lane = 0; lane < LANES; lane++) {
        found[count] = (const float *)leaf + lane;
        count += (uint32_t)is_near[lane];
    }
    return (int)count;
}

VECTORISED bool walk_next(Walk *walk)
{
    const float reach = lanes_most(walk->reach);
    int count = 0;
    while (walk->depth > 0 && count + LANES <= WALK_BATCH) {
        WalkStep *step = &walk->path[walk->depth - 1];
        if (step->next == step->end
            || step->order[step->next] / LANES * LANES >= floatBitsToUint(reach)) {
            walk->depth--;
            continue;
        }
        const int lane = (int)(step->order[step->next++] % LANES);
        const uint32_t child = step->node->child[lane];
        if (child & KD_LEAF)
            count +=
                gather(walk->found + count, walk->box, &walk->tree->leaves[child - KD_LEAF], reach);
        else
            enter_if_reached(walk, &walk->tree->nodes[child], child_box(step->node, lane));
    }
    walk->count = count;
    return count > 0;
}
