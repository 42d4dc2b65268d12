/* Building the tree. Each range is cut across its longest side, at a whole number of leaves. */
#include "splat/kdtree.h"

#include <float.h>

#include "base/memory.h"
#include "base/random.h"

enum {
    SORTED_RANGE = 8 * LANES, /* up to this many are sorted, and cut in half */
    SKETCHED_RANGE = 2048,    /* more than this are judged by a sample */
    BLOCK = 32,               /* items, as bits in a word */
    AHEAD = 8 * BLOCK,
    NEAREST_SAMPLE = 1024,
    TASK_RANGE = 16384,                    /* more than this are worth another thread */
    PIECES = 32,                           /* of a range that threads partition together */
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
static inline void rank_lanes(uint8_t ranks[LANES], const int32_t keys[LANES],
                              const int32_t *others, size_t count)
{
    int32_t below[LANES] = {0};
    for (const int32_t *four = others; four < others + count; four += 4)
        FOR_EACH_LANE (lane)
            below[lane] += ((four[0] < keys[lane]) + (four[1] < keys[lane]))
                           + ((four[2] < keys[lane]) + (four[3] < keys[lane]));
    FOR_EACH_LANE (lane)
        ranks[lane] = (uint8_t)below[lane];
}

/* Each key's low bits make it unique. */
VECTORISED static void sort_few(Item *items, size_t count, int axis, float least)
{
    Item unsorted[SORTED_RANGE];
    int32_t keys[SORTED_RANGE] = {0};
    uint8_t ranks[SORTED_RANGE];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        unsorted[i] = items[i];
        keys[i] =
            (int32_t)((floatBitsToUint(items[i].at[axis] - least) & -(uint32_t)SORTED_RANGE) | i);
    }
    for (size_t first = 0; first < count; first += LANES)
        rank_lanes(ranks + first, keys + first, keys, count);
    /* Eight ranks at a load, for a load may have to wait until the last store's place is known. */
    for (size_t first = 0; first < count; first += sizeof(uint64_t)) {
        uint64_t eight = 0;
        memcpy(&eight, ranks + first, sizeof eight);
#pragma GCC unroll 8
        for (size_t i = 0; i < sizeof eight; i++)
            items[eight >> 8 * i & 0xff] = unsorted[first + i];
    }
}

static inline void swap(Item *a, Item *b)
{
    const Item item = *a;
    *a = *b;
    *b = item;
}

/* Puts first those that are at most `plane`, and counts them. */
static size_t partition_few(Item *items, size_t count, int axis, float plane)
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

/* A bit for each item of a block that is above the plane. `bits` picks the axis: it has an item's
 * bit at that coordinate, and zero at the others. */
static inline uint32_t items_above(const Item *block, const uint32_t bits[BLOCK * 4], float plane)
{
    const float *numbers = (const float *)block;
    uint32_t above = 0;
    for (size_t i = 0; i < BLOCK * 4; i++)
        above |= bits[i] & -(uint32_t)(numbers[i] > plane);
    return above;
}

__attribute__((always_inline)) static inline void fetch_block(const Item *block)
{
#pragma GCC unroll 8
    for (int i = 0; i < BLOCK; i += 4)
        __builtin_prefetch(block + i, 1);
}

/* The same, but it moves only what it must, a block from each end at a time (Edelkamp and Weiss,
 * "BlockQuicksort", 2016). */
VECTORISED static size_t partition(Item *items, size_t count, int axis, float plane)
{
    uint32_t bits[BLOCK * 4] = {0}, lows = 0, highs = 0;
    for (int i = 0; i < BLOCK; i++)
        bits[i * 4 + axis] = 1u << i;
    Item *low = items, *high = items + count;
    while (high - low >= 2 * BLOCK) {
        fetch_block(low + LESSER(AHEAD, (high - low) - BLOCK));
        fetch_block(high - BLOCK - LESSER(AHEAD, (high - low) - BLOCK));
        const uint32_t above = items_above(low, bits, plane);
        const uint32_t below = ~items_above(high - BLOCK, bits, plane);
        for (lows = lows ? lows : above, highs = highs ? highs : below; lows && highs;
             lows &= lows - 1, highs &= highs - 1) {
            swap(low + __builtin_ctz(lows), high - BLOCK + __builtin_ctz(highs));
        }
        low += lows ? 0 : BLOCK;
        high -= highs ? 0 : BLOCK;
    }
    return (size_t)(low - items) + partition_few(low, (size_t)(high - low), axis, plane);
}

static void swap_runs(Item *a, Item *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        swap(a + i, b + i);
}

/* The same, by many threads. Each piece is partitioned alone, and then the upper parts of the early
 * pieces trade places with the lower parts of the late ones. */
static size_t partition_together(Item *items, size_t count, int axis, float plane)
{
    size_t starts[PIECES + 1], splits[PIECES], below = 0;
    for (size_t i = 0; i <= PIECES; i++)
        starts[i] = count * i / PIECES;
#pragma omp taskloop grainsize(1) shared(starts, splits)
    for (size_t i = 0; i < PIECES; i++)
        splits[i] =
            starts[i] + partition(items + starts[i], starts[i + 1] - starts[i], axis, plane);
    for (size_t i = 0; i < PIECES; i++)
        below += splits[i] - starts[i];

#pragma omp taskgroup
    for (size_t early = 0, late = PIECES - 1, from = *splits, to = splits[late];
         from < below && to > below;) {
        const size_t run = LESSER(starts[early + 1] - from, to - starts[late]);
        const size_t traded = LESSER(run, LESSER(below - from, to - below));
#pragma omp task firstprivate(from, to)
        swap_runs(items + from, items + to - traded, traded);
        from += traded;
        to -= traded;
        if (from == starts[early + 1] && from < below)
            from = splits[++early];
        if (to == starts[late] && to > below)
            to = splits[--late];
    }
    return below;
}

/* The least key that is at least `floor`. */
static inline uint32_t least_from(const uint32_t *keys, size_t count, uint32_t floor)
{
    uint32_t above[LANES], least = UINT32_MAX;
    FOR_EACH_LANE (lane)
        above[lane] = UINT32_MAX;
    for (size_t first = 0; first < count; first += LANES)
        FOR_EACH_LANE (lane)
            above[lane] =
                LESSER(above[lane], keys[first + (size_t)lane] - floor); /* lower keys wrap round */
    FOR_EACH_LANE (lane)
        least = LESSER(least, above[lane]);
    return floor + least;
}

/* Of `count` items that run from `start` in steps of +1 or -1, brings to the start `wanted` that
 * are nearest the plane, or nearly so: of a long run it sees only a sample. */
VECTORISED static void bring_nearest(Item *start, ptrdiff_t step, size_t count, size_t wanted,
                                     int axis, float plane)
{
    const ptrdiff_t stride = step * (ptrdiff_t)DIVIDE_UP(count, NEAREST_SAMPLE);
    const size_t sampled = DIVIDE_UP(count, (size_t)labs(stride));
    uint32_t keys[NEAREST_SAMPLE + LANES];
#pragma GCC unroll 4
    for (size_t i = 0; i < sampled; i++)
        keys[i] = (floatBitsToUint(absf(start[(ptrdiff_t)i * stride].at[axis] - plane))
                   & -(uint32_t)NEAREST_SAMPLE)
                  | (uint32_t)i;
    FOR_EACH_LANE (lane)
        keys[sampled + (size_t)lane] = INT32_MAX;

    Item *chosen[LANES];
    for (uint32_t i = 0, floor = 0; i < wanted; i++, floor++) {
        floor = least_from(keys, sampled, floor);
        chosen[i] = start + (ptrdiff_t)(floor % NEAREST_SAMPLE) * stride;
    }
    for (size_t i = 0; i < wanted; i++) {
        Item *place = start + (ptrdiff_t)i * step;
        swap(place, chosen[i]);
        for (size_t later = i + 1; later < wanted; later++)
            chosen[later] = chosen[later] == place ? chosen[i] : chosen[later];
    }
}

/* A sample's box shows well enough where to cut a long range, unless it is a point. */
static Box sketch(const Item *items, size_t count)
{
    if (count <= SKETCHED_RANGE)
        return bound(items, count);
    Item sample[SORTED_RANGE];
    for (size_t i = 0; i < SORTED_RANGE; i++)
        sample[i] = items[random_hash((uint32_t)i) * (uint64_t)count >> 32];
    const Box box = bound(sample, SORTED_RANGE);
    return length(box_size(box)) > 0 ? box : bound(items, count);
}

/* Orders a range so that it can be cut, and says where. */
static size_t divide(Item *items, size_t count, int depth, bool is_shared)
{
    const Box box = sketch(items, count);
    const vec3 size = box_size(box);
    const int axis = size.x >= maxf(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const float low = coordinate(box.min, axis), high = coordinate(box.max, axis);
    if (count <= SORTED_RANGE)
        sort_few(items, count, axis, low);
    if (count <= SORTED_RANGE || low == high || depth >= PARTITION_DEPTH)
        return count / LANES / 2 * LANES;

    const float middle = (low + high) / 2;
    const size_t below = (is_shared ? partition_together : partition)(items, count, axis,
                                                                      middle < high ? middle : low);
    const size_t cut = LESSER(GREATER((below + LANES / 2) / LANES, 1) * LANES, count - LANES);
    if (cut > below)
        bring_nearest(items + below, 1, count - below, cut - below, axis, middle);
    else if (cut < below)
        bring_nearest(items + below - 1, -1, below, below - cut, axis, middle);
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
        node->child[lane] = 0;
    }
    return (Part){first, leaves, node, 0, LANES, depth, leaves <= LANES};
}

static void set_box(KdNode *node, int lane, Box box)
{
    lane_set(&node->min, lane, box.min);
    lane_set(&node->max, lane, box.max);
}

/* Only leaves get their boxes here. */
static void build(KdTree *tree, Part part)
{
    Item *items = (Item *)&tree->leaves[part.first];
    if (part.leaves == 1 || part.lanes == 1 || (part.leaves <= LANES && !part.is_lowest)) {
        uint32_t *child = &part.node->child[part.lane];
        if (part.leaves == 1) {
            set_box(part.node, part.lane, bound(items, LANES));
            *child = KD_LEAF | (uint32_t)part.first;
            make_leaf(&tree->leaves[part.first]);
            return;
        }
        part = add_node(tree, part.first, part.leaves, part.depth + 1);
        *child = (uint32_t)(part.node - tree->nodes);
    }

    Part lower = part, upper = part;
    /* Near the root there are too few ranges to keep the threads busy. */
    const bool is_shared =
        part.leaves > tree->leaf_count / 6 && part.leaves * LANES > 8 * TASK_RANGE;
    lower.leaves = divide(items, part.leaves * LANES, part.depth, is_shared) / LANES;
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
}

static inline Box node_box(const KdNode *node)
{
    return (Box){lanes_box(&node->min).min, lanes_box(&node->max).max};
}

/* Children come after their parents. Returns the root's box. */
VECTORISED static Box bound_nodes(KdTree *tree)
{
    for (KdNode *node = tree->nodes + tree->node_count; node-- > tree->nodes;)
        for (int lane = 0; lane < LANES; lane++)
            if (node->child[lane] && !(node->child[lane] & KD_LEAF))
                set_box(node, lane, node_box(&tree->nodes[node->child[lane]]));
    return node_box(tree->nodes);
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
        build(tree, add_node(tree, 0, leaves, 0));
    }
    tree->box = bound_nodes(tree);
    return true;
}

void kdtree_free(KdTree *tree)
{
    free(tree->memory);
    *tree = (KdTree){0};
}
