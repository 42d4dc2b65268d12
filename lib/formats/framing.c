#include "formats/framing.h"

#include "base/quantile.h"
#include "formats/cloud.h"
#include "splat/box.h"
#include "splat/lanes.h"

enum {
    SAMPLES = 8192,
    CELLS = 16,
    BINS = 32,
    FEW_POINTS = 50 /* too few to have strays, or a shape */
};

/* The share of the points at each end of an axis that may be strays. */
static const double fringe = 0.04;

typedef struct Sample {
    size_t count;
    float at[3][SAMPLES];
    uint32_t normal[SAMPLES];
    float low[3], high[3]; /* without the fringes */
} Sample;

static void take_sample(Sample *sample, const Points *points)
{
    const size_t count = sample->count = LESSER(points->count, SAMPLES);
    for (size_t i = 0; i < count; i++) {
        const Splat *splat = &points->splats[count < SAMPLES ? i : sampled_row(i, points->count)];
        for (int axis = 0; axis < 3; axis++)
            sample->at[axis][i] = coordinate(splat->position, axis);
        sample->normal[i] = splat->normal;
    }
    for (int axis = 0; axis < 3; axis++) {
        float values[SAMPLES];
        memcpy(values, sample->at[axis], count * sizeof *values);
        sample->low[axis] = quantile(values, count, fringe);
        sample->high[axis] = quantile(values, count, 1 - fringe);
    }
}

static float extent_of(const Sample *sample, int axis)
{
    return sample->high[axis] - sample->low[axis];
}

/* Which square of a grid over the bulk a point is in, if its surface is level; or else -1. */
static int level_cell(const Sample *sample, size_t i, int up, int across)
{
    const float u = (sample->at[0][i] - sample->low[0]) / extent_of(sample, 0);
    const float v = (sample->at[across][i] - sample->low[across]) / extent_of(sample, across);
    const bool is_level = absf(coordinate(normal_unpack(sample->normal[i]), up)) > 0.9f;
    return is_level && minf(u, v) >= 0 && maxf(u, v) < 1
               ? (int)(u * CELLS) * CELLS + (int)(v * CELLS)
               : -1;
}

/* A site is much wider than tall, and much of it is level. Most of that is the ground, whereas
 * half of a fish, or of a figure with its arms out, lies over the other half. `across` is the axis
 * that is neither X nor up. */
static bool is_site(const Sample *sample, int up, int across)
{
    const float width = minf(extent_of(sample, 0), extent_of(sample, across));
    if (extent_of(sample, up) >= width / 2)
        return false;
    float lowest[CELLS * CELLS];
    for (size_t cell = 0; cell < COUNT_OF(lowest); cell++)
        lowest[cell] = FLT_MAX;
    for (size_t i = 0; i < sample->count; i++) {
        const int cell = level_cell(sample, i, up, across);
        if (cell >= 0)
            lowest[cell] = minf(lowest[cell], sample->at[up][i]);
    }
    size_t level = 0, ground = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const int cell = level_cell(sample, i, up, across);
        level += cell >= 0;
        ground += cell >= 0 && sample->at[up][i] - lowest[cell] < width / CELLS;
    }
    return level > sample->count / 5 && ground > level * 2 / 3;
}

static SiteKind find_site(const Sample *sample, Up up, bool is_sure)
{
    const bool is_along_y = up == UP_Y || up == UP_MINUS_Y;
    if (is_along_y && is_site(sample, 1, 2))
        return SITE_UPRIGHT;
    if ((is_along_y && (is_sure || up != UP_Y)) || !is_site(sample, 2, 1))
        return SITE_NONE;
    return is_along_y ? SITE_Z_UP : SITE_UPRIGHT;
}

/* Whether it shows much more of itself along X than along the axis that runs to the front. */
static bool is_sideways(const Sample *sample, int front)
{
    float side = 0, ahead = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const vec3 normal = normal_unpack(sample->normal[i]);
        side += normal.x * normal.x;
        ahead += coordinate(normal, front) * coordinate(normal, front);
    }
    return side > 1.4f * ahead;
}

/* How many steps past an edge the points go on, with `least` in each step. A step may be
 * negative. */
static int steps_beyond(const Sample *sample, int axis, float edge, float step, size_t least)
{
    size_t bins[BINS] = {0};
    for (size_t i = 0; i < sample->count; i++) {
        const float steps = (sample->at[axis][i] - edge) / step;
        if (steps >= 0 && steps < BINS)
            bins[(int)steps]++;
    }
    int filled = 0;
    while (filled < BINS && bins[filled] >= least)
        filled++;
    return filled;
}

/* An object reaches as far as its points go on without a gap, for that may be a mast or a tail.
 * A site only thins out with distance, and is cut off where little is left. */
static Box fence_of(const Sample *sample, bool on_ground)
{
    const float size = maxf(extent_of(sample, 0), maxf(extent_of(sample, 1), extent_of(sample, 2)));
    const float step = size * maxf(on_ground ? 0.025f : 0.05f, 2 / sqrtf((float)sample->count));
    const size_t least = 1 + (on_ground ? sample->count / 150 : 0);
    float low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] =
            sample->low[axis]
            - step * (float)(1 + steps_beyond(sample, axis, sample->low[axis], -step, least));
        high[axis] =
            sample->high[axis]
            + step * (float)(1 + steps_beyond(sample, axis, sample->high[axis], step, least));
    }
    return (Box){vec3(low[0], low[1], low[2]), vec3(high[0], high[1], high[2])};
}

void framing_find(StreamHead *head, const Points *points, Up up, bool is_sure)
{
    Sample sample;
    take_sample(&sample, points);
    if (sample.count < FEW_POINTS
        || extent_of(&sample, 0) + extent_of(&sample, 1) + extent_of(&sample, 2) == 0)
        return;
    head->site = find_site(&sample, up, is_sure);
    if (head->site == SITE_NONE && is_sideways(&sample, up == UP_Y || up == UP_MINUS_Y ? 2 : 1))
        head->traits |= TRAIT_SIDEWAYS;
    const Box fence = fence_of(&sample, head->site != SITE_NONE);
    if (box_holds(fence, (Box){head->min, head->max}))
        return;
    Box bulk = BOX_EMPTY;
#pragma omp parallel for reduction(join : bulk)
    for (size_t i = 0; i < points->count; i++) {
        const Box point = {points->splats[i].position, points->splats[i].position};
        bulk = box_holds(fence, point) ? box_join(bulk, point) : bulk;
    }
    head->min = add3(bulk.min, vec3(0, 0, 0)); /* which of two zeros wins depends on the order */
    head->max = add3(bulk.max, vec3(0, 0, 0));
}
