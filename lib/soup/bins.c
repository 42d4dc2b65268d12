/* A counting sort. A large triangle finds its bins by halving the block, so that its cost is that
 * of the bins which it touches, and not of all those in its box. */
#include "soup/bins.h"

/* From `low` to `high`, both included. */
typedef struct Block {
    int32_t low[3], high[3];
} Block;

size_t bins_count(const Bins *bins)
{
    return (size_t)bins->counts[0] * (size_t)bins->counts[1] * (size_t)bins->counts[2];
}

static bool separates(Point axis, const Point corners[3], Point half)
{
    const double a = point_dot(axis, corners[0]), b = point_dot(axis, corners[1]),
                 c = point_dot(axis, corners[2]);
    const double reach = fabs(axis.x) * half.x + fabs(axis.y) * half.y + fabs(axis.z) * half.z;
    return LESSER(a, LESSER(b, c)) > reach || GREATER(a, GREATER(b, c)) < -reach;
}

/* By separating axes (Akenine-Moller, 2001). Their boxes are known to meet. */
static bool touches(const Facet *facet, const Block *block, const Bins *bins)
{
    double centre[3], size[3];
    for (int axis = 0; axis < 3; axis++) {
        const double side = bins->first.side;
        centre[axis] =
            bins->first.corner[axis] + (block->low[axis] + block->high[axis] + 1) * side / 2;
        size[axis] = ((block->high[axis] - block->low[axis] + 1) * side - 1) / 2 + FACET_REACH;
    }
    const Point half = {size[0], size[1], size[2]};
    Point corners[3], edges[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = point_sub(facet->corners[i], (Point){centre[0], centre[1], centre[2]});
        edges[i] = point_sub(facet->corners[(i + 1) % 3], facet->corners[i]);
    }
    if (separates(point_cross(edges[0], edges[1]), corners, half))
        return false;
    for (const Point *e = edges; e < edges + 3; e++)
        if (separates((Point){0, -e->z, e->y}, corners, half)
            || separates((Point){e->z, 0, -e->x}, corners, half)
            || separates((Point){-e->y, e->x, 0}, corners, half))
            return false;
    return true;
}

/* Counts a triangle in a bin, and lists it there if the numbers have their room. */
static inline void enter_bin(size_t *ends, const Bins *bins, uint32_t number, const int32_t at[3])
{
    const int32_t bin = (at[2] * bins->counts[1] + at[1]) * bins->counts[0] + at[0];
    if (bins->numbers)
        bins->numbers[ends[bin]] = number;
    ends[bin]++;
}

static void enter(size_t *ends, const Bins *bins, const Facet *facet, uint32_t number, Block block,
                  bool is_large)
{
    if (is_large && !touches(facet, &block, bins))
        return;
    int widest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (block.high[axis] - block.low[axis] > block.high[widest] - block.low[widest])
            widest = axis;
    if (block.low[widest] == block.high[widest]) {
        enter_bin(ends, bins, number, block.low);
        return;
    }
    Block upper = block;
    block.high[widest] = (block.low[widest] + block.high[widest]) / 2;
    upper.low[widest] = block.high[widest] + 1;
    enter(ends, bins, facet, number, block, is_large);
    enter(ends, bins, facet, number, upper, is_large);
}

static void enter_facet(size_t *ends, const Bins *bins, const Facet *facet, uint32_t number)
{
    const Point sum = point_add(facet->corners[0], point_add(facet->corners[1], facet->corners[2]));
    const double scale = 1.0 / bins->first.side, margin = FACET_REACH - 0.5;
    if (!isfinite(sum.x + sum.y + sum.z))
        return;
    Block block;
    bool is_large = false, is_whole = true;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        double range[2];
        facet_range(range, facet, axis);
        const double low = (range[0] - margin - bins->first.corner[axis]) * scale;
        const double high = (range[1] + margin - bins->first.corner[axis]) * scale;
        if (high < 0 || low >= bins->counts[axis])
            return;
        block.low[axis] = (int32_t)GREATER(low, 0);
        block.high[axis] = (int32_t)LESSER(high, bins->counts[axis] - 1);
        is_whole &= block.low[axis] == block.high[axis];
        is_large |= high - low > 0.5;
    }
    if (is_whole)
        enter_bin(ends, bins, number, block.low);
    else
        enter(ends, bins, facet, number, block, is_large);
}

static void enter_all(const Bins *bins, const Layout *layout, Roll roll)
{
#pragma omp parallel for schedule(dynamic) if (bins->slices > 1)
    for (size_t slice = 0; slice < bins->slices; slice++) {
        Facet facet = {0};
        size_t *ends = bins->ends + slice * bins_count(bins);
        const size_t end = roll.count * (slice + 1) / bins->slices;
        for (size_t i = roll.count * slice / bins->slices; i < end; i++) {
            const uint32_t number = roll.numbers ? roll.numbers[i] : (uint32_t)i;
            facet_fetch(&facet, layout, number);
            enter_facet(ends, bins, &facet, number);
        }
    }
}

bool bins_fill(Bins *bins, const Layout *layout, Roll roll, Error *err)
{
    const size_t count = bins_count(bins);
    bins->ends = memory_zeroed(count * bins->slices, sizeof *bins->ends, err);
    if (!bins->ends)
        return false;
    enter_all(bins, layout, roll);

    size_t total = 0;
    for (size_t bin = 0; bin < count; bin++) {
        for (size_t slice = 0; slice < bins->slices; slice++) {
            const size_t run = bins->ends[slice * count + bin];
            bins->ends[slice * count + bin] = total;
            total += run;
        }
    }
    bins->numbers = memory_array(total, sizeof *bins->numbers, err);
    if (bins->numbers)
        enter_all(bins, layout, roll);
    return bins->numbers;
}

Roll bins_roll(const Bins *bins, size_t bin)
{
    const size_t *ends = bins->ends + (bins->slices - 1) * bins_count(bins);
    const size_t start = bin > 0 ? ends[bin - 1] : 0;
    return (Roll){bins->numbers + start, ends[bin] - start};
}

Cube bins_cube(const Bins *bins, size_t bin)
{
    Cube cube = bins->first;
    for (int axis = 0; axis < 3; bin /= (size_t)bins->counts[axis++])
        cube.corner[axis] += (int32_t)(bin % (size_t)bins->counts[axis]) * cube.side;
    return cube;
}

void bins_free(Bins *bins)
{
    free(bins->ends);
    free(bins->numbers);
    *bins = (Bins){0};
}
