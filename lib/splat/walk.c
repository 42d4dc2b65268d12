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

static inline void enter(Walk *walk, const KdNode *node, bool only_one)
{
    WalkStep *step = &walk->path[walk->depth++];
    FOR_EACH_LANE (lane)
        step->keys[lane] =
            floatBitsToUint(squared_gap(walk->box, child_box(node, lane))) / LANES * LANES
            + (uint32_t)lane;
    step->node = node;
    step->next = 0;
    step->only_one = only_one;
}

/* The least key that is not done. With none left, it is beyond any reach. */
static inline uint32_t take_key(WalkStep *step)
{
    const uint32_t done = floatBitsToUint(INFINITY);
    uint32_t above = done - step->next;
    FOR_EACH_LANE (lane)
        above = LESSER(above, step->keys[lane] - step->next); /* lower keys wrap round */
    const uint32_t key = step->next + above;
    step->next = step->only_one ? done : key + 1;
    return key;
}

VECTORISED void walk_begin(Walk *walk, const KdTree *tree, const Lanes3 *from, float coarseness)
{
    walk->tree = tree;
    walk->from = *from;
    walk->box = lanes_box(from);
    walk->coarseness = coarseness;
    walk->depth = 0;
    enter(walk, tree->nodes, false);
}

/* The squared distance from the nearest lane that reaches a box, or infinity. */
static inline float nearest_reaching(const Walk *walk, Box box)
{
    float gaps[LANES];
    FOR_EACH_LANE (lane) {
        const vec3 p = lane_get(&walk->from, lane);
        const float gap = squared_gap(box, (Box){p, p});
        gaps[lane] = gap < walk->reach[lane] ? gap : INFINITY;
    }
    return lanes_least(gaps);
}

static inline float squared_size(Box box)
{
    return dot(box_size(box), box_size(box));
}

/* Where the lanes lie further apart than a node is wide, the box round them says too little. */
static inline void enter_if_reached(Walk *walk, const KdNode *node, Box box, float gap)
{
    if (squared_size(box) < squared_size(walk->box))
        gap = nearest_reaching(walk, box);
    if (gap < INFINITY)
        enter(walk, node, squared_size(box) <= walk->coarseness * walk->coarseness * gap);
}

static inline uint32_t splats_reached(const KdLeaf *leaf, Box box, float reach)
{
    float gaps[LANES];
    FOR_EACH_LANE (lane) {
        const vec3 p = lane_get(&leaf->at, lane);
        gaps[lane] = squared_gap(box, (Box){p, p});
    }
    return lanes_below(gaps, reach);
}

static inline int gather(const float **found, Box box, const KdLeaf *leaf, float reach)
{
    const uint32_t lanes = splats_reached(leaf, box, reach);
    size_t count = 0;
#pragma GCC unroll LANES
    for (int lane = 0; lane < LANES; lane++) {
        found[count] = (const float *)leaf + lane;
        count += lanes >> lane & 1;
    }
    return (int)count;
}

VECTORISED bool walk_next(Walk *walk)
{
    const float reach = lanes_most(walk->reach);
    int count = 0;
    while (walk->depth > 0 && count + LANES <= WALK_BATCH) {
        WalkStep *step = &walk->path[walk->depth - 1];
        const uint32_t key = take_key(step);
        const int lane = (int)(key % LANES);
        const float gap = uintBitsToFloat(key - key % LANES);
        if (gap >= reach) {
            walk->depth--;
            continue;
        }
        const uint32_t child = step->node->child[lane];
        if (child & KD_LEAF)
            count +=
                gather(walk->found + count, walk->box, &walk->tree->leaves[child - KD_LEAF], reach);
        else
            enter_if_reached(walk, &walk->tree->nodes[child], child_box(step->node, lane), gap);
    }
    walk->count = count;
    return count > 0;
}

static inline uint32_t children_reached(const KdNode *node, Box box, float reach)
{
    float gaps[LANES];
    FOR_EACH_LANE (lane)
        gaps[lane] = squared_gap(box, child_box(node, lane));
    return lanes_below(gaps, reach);
}

VECTORISED bool kdtree_nearby(Nearby *nearby, const KdTree *tree, Box box, float reach)
{
    const KdNode *queue[NEARBY_LIMIT];
    size_t end = 0, count = 0;
    queue[end++] = tree->nodes;
    for (size_t next = 0; next < end; next++) {
        const KdNode *node = queue[next];
        if (GREATER(end, count) + LANES > NEARBY_LIMIT)
            return false;
        for (uint32_t lanes = children_reached(node, box, reach); lanes; lanes &= lanes - 1) {
            const uint32_t child = node->child[__builtin_ctz(lanes)];
            if (child & KD_LEAF)
                nearby->leaves[count++] = &tree->leaves[child - KD_LEAF];
            else
                queue[end++] = &tree->nodes[child];
        }
    }
    for (size_t i = 0; i < count; i++)
        nearby->lanes[i] = splats_reached(nearby->leaves[i], box, reach);
    nearby->count = count;
    return true;
}
