/* Building the tree. Each range is cut across its longest side, at a whole number of leaves. */
#include "splat/kdtree.h"

#include <float.h>

#include "base/memory.h"

enum {
    SORTED_RANGE = LANES * LANES,          /* up to this many are sorted, and cut in half */
    TASK_RANGE = 16384,                    /* more than this are worth another thread */
    PARTITION_DEPTH = KD_DEPTH_LIMIT - 10, /* below it, ranges are just halved */
};

/* A point while it is being sorted. Sixteen of them become a leaf in place. */
typedef union Item {
    float at[4];
    uint32_t words[4]; /* the last is the splat's index */
} Item;
_Static_assert(sizeof(Item[LANES]) == sizeof(KdLeaf), "a leaf replaces its items");

VECTORISED static Box bound(const Item *items, size_t count)
{
    float low[LANES], high[LANES];
    memcpy(low, items, sizeof low);
    memcpy(high, items, sizeof high);
    for (const float *four = items->at; four < items[count].at; four += LANES) {
        FOR_EACH_LANE (lane) {
            low[lane] = minf(low[lane], four[lane]);
            high[lane] = maxf(high[lane], four[lane]);
        }
    }
    for (int k = 0; k < 4; k++) {
        low[k] = minf(minf(low[k], low[k + 4]), minf(low[k + 8], low[k + 12]));
        high[k] = maxf(maxf(high[k], high[k + 4]), maxf(high[k + 8], high[k + 12]));
    }
    return (Box){vec3(low[0], low[1], low[2]), vec3(high[0], high[1], high[2])};
}

/* Counts the `others` below each key: a way to sort with no branches to mispredict. */
static inline void rank_lanes(int32_t ranks[LANES], const int32_t keys[LANES],
                              const int32_t *others, size_t count)
{
    int32_t below[LANES] = {0};
    for (const int32_t *four = others; four < others + count; four += 4)
        FOR_EACH_LANE (lane)
            below[lane] += ((four[0] < keys[lane]) + (four[1] < keys[lane]))
                           + ((four[2] < keys[lane]) + (four[3] < keys[lane]));
    memcpy(ranks, below, sizeof below);
}

/* Each key's low bits make it unique. */
VECTORISED static void sort_few(Item *items, size_t count, int axis, float least)
{
    Item unsorted[SORTED_RANGE];
    int32_t keys[SORTED_RANGE] = {0};
    for (size_t i = 0; i < count; i++) {
        unsorted[i] = items[i];
        keys[i] =
            (int32_t)((floatBitsToUint(items[i].at[axis] - least) & -(uint32_t)SORTED_RANGE) | i);
    }
    for (size_t first = 0; first < count; first += LANES) {
        int32_t rank[LANES];
        rank_lanes(rank, keys + first, keys, count);
        for (size_t lane = 0; lane < LANES; lane++)
            items[rank[lane]] = unsorted[first + lane];
    }
}

/* Puts first those that are at most `plane`, and counts them. */
static size_t partition(Item *items, size_t count, int axis, float plane)
{
    size_t below = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const Item item = items[i];
        const bool is_below = items[i].at[axis] <= plane;
        items[i] = items[below];
        items[below] = item;
        below += is_below;
    }
    return below;
}

/* Of `count` items that run from `start` in steps of +1 or -1, brings to the start the `wanted`
 * that come first along the axis in that direction. */
static void bring_nearest(Item *start, ptrdiff_t step, size_t count, size_t wanted, int axis)
{
    const float sign = (float)step;
    float worst = FLT_MAX;
    Item *met = start;
    for (size_t i = 0; i < count; i++, met += step) {
        if (met->at[axis] * sign >= worst)
            continue;
        const Item item = *met;
        Item *place = start + (ptrdiff_t)LESSER(i, wanted - 1) * step;
        for (*met = *place; place != start && place[-step].at[axis] * sign > item.at[axis] * sign;
             place -= step)
            *place = place[-step];
        *place = item;
        if (i + 1 >= wanted)
            worst = start[(ptrdiff_t)(wanted - 1) * step].at[axis] * sign;
    }
}

/* Orders a range so that it can be cut, and says where. */
static size_t divide(Item *items, size_t count, Box box, int depth)
{
    const vec3 size = box_size(box);
    const int axis = size.x >= maxf(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const float low = coordinate(box.min, axis), high = coordinate(box.max, axis);
    if (count <= SORTED_RANGE)
        sort_few(items, count, axis, low);
    if (count <= SORTED_RANGE || low == high || depth >= PARTITION_DEPTH)
        return count / LANES / 2 * LANES;

    const float middle = (low + high) / 2;
    const size_t below = partition(items, count, axis, middle < high ? middle : low);
    const size_t cut = LESSER(GREATER((below + LANES / 2) / LANES, 1) * LANES, count - LANES);
    if (cut > below)
        bring_nearest(items + below, 1, count - below, cut - below, axis);
    else if (cut < below)
        bring_nearest(items + below - 1, -1, below, below - cut, axis);
    return cut;
}

VECTORISED static void make_leaf(KdLeaf *leaf)
{
    Item items[LANES];
    memcpy(items, leaf, sizeof items);
    KdLeaf turned;
    FOR_EACH_LANE (lane) {
        lane_set(&turned.at, lane, vec3(items[lane].at[0], items[lane].at[1], items[lane].at[2]));
        turned.index[lane] = items[lane].words[3];
    }
    memcpy(leaf, &turned, sizeof turned);
}

/* Leaves that are to hang from some lanes of a node. */
typedef struct Part {
    size_t first, leaves;
    KdNode *node;
    int lane, lanes;
    int depth;
    bool is_lowest; /* the node has a lane for each leaf */
} Part;

static Part add_node(KdTree *tree, size_t first, size_t leaves, int depth)
{
    uint32_t index = 0;
#pragma omp atomic capture
    index = tree->node_count++;
    KdNode *node = &tree->nodes[index];
    FOR_EACH_LANE (lane) {
        lane_set(&node->min, lane, BOX_EMPTY.min);
        lane_set(&node->max, lane, BOX_EMPTY.max);
    }
    return (Part){first, leaves, node, 0, LANES, depth, leaves <= LANES};
}

/* Returns the part's box. */
static Box build(KdTree *tree, Part part)
{
    Item *items = (Item *)&tree->leaves[part.first];
    const Box box = bound(items, part.leaves * LANES);
    if (part.leaves == 1 || part.lanes == 1 || (part.leaves <= LANES && !part.is_lowest)) {
        lane_set(&part.node->min, part.lane, box.min);
        lane_set(&part.node->max, part.lane, box.max);
        uint32_t *child = &part.node->child[part.lane];
        if (part.leaves == 1) {
            *child = KD_LEAF | (uint32_t)part.first;
            make_leaf(&tree->leaves[part.first]);
            return box;
        }
        part = add_node(tree, part.first, part.leaves, part.depth + 1);
        *child = (uint32_t)(part.node - tree->nodes);
    }

    Part lower = part, upper = part;
    lower.leaves = divide(items, part.leaves * LANES, box, part.depth) / LANES;
    lower.lanes = upper.lanes = part.lanes / 2;
    upper.first += lower.leaves;
    upper.leaves -= lower.leaves;
    upper.lane += lower.lanes;
    if (lower.leaves * LANES > TASK_RANGE) {
#pragma omp task
        build(tree, lower);
    } else {
        build(tree, lower);
    }
    build(tree, upper);
    return box;
}

bool kdtree_build(KdTree *tree, const Points *points, Error *err)
{
    const size_t leaves = DIVIDE_UP(points->count, LANES);
    /* Of the room for a node a leaf, about a tenth is ever touched. */
    *tree = (KdTree){.memory = memory_array(leaves + 1, sizeof(KdLeaf) + sizeof(KdNode), err),
                     .leaf_count = leaves};
    if (!tree->memory)
        return false;
    tree->leaves = (KdLeaf *)(tree->memory + -(uintptr_t)tree->memory % _Alignof(KdLeaf));
    tree->nodes = (KdNode *)(tree->leaves + leaves);
#pragma omp parallel if (points->count > TASK_RANGE)
    {
#pragma omp for
        for (size_t i = 0; i < leaves * LANES; i++) {
            const vec3 p = points->splats[LESSER(i, points->count - 1)].position;
            const uint32_t index = i < points->count ? (uint32_t)i : KD_FILLER;
            ((Item *)tree->leaves)[i] = (Item){{p.x, p.y, p.z, uintBitsToFloat(index)}};
        }
#pragma omp single
        tree->box = build(tree, add_node(tree, 0, leaves, 0));
    }
    return true;
}

void kdtree_free(KdTree *tree)
{
    free(tree->memory);
    *tree = (KdTree){0};
}
