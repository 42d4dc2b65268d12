/* Comparing sets of splats as surfaces, each against the other, so that how they were sampled or
 * ordered does not count. A splat is as far from a surface as from the disc of its nearest splat.
 * Its colour differs by as much as it lies outside the range of the colours about it there. */
#include "base/memory.h"
#include "diff/diff.h"
#include "splat/kdtree.h"

enum { SHADES = sizeof(Material) };

/* Distances stay exact to tens of voxels, and cost no more beyond. */
static const float coarseness = 0.25f;

/* In voxels: how far the edge of a colour may move when a surface is sampled again. */
static const float sampling_slack = 1.5f;

/* One surface held against another. */
typedef struct Match {
    const Splat *splats, *others;
    const KdTree *tree, *other_tree;
    float voxel, tolerance;
    Splat *heat; /* NULL, or a copy of `splats` to colour */
} Match;

/* A leaf's splats, against their nearest. */
typedef struct Nearest {
    float squared[LANES];
    uint32_t index[LANES];
} Nearest;

/* A leaf is the small region by which colour is judged. */
typedef struct Verdict {
    float distance, distance_sum, colour;
    int furthest_lane;
} Verdict;

typedef struct Shades {
    uint8_t of[SHADES];
} Shades;

static inline Shades shades_of(Material material)
{
    const float glow = material_glow(material);
    material.finish = (material.finish & 0xffff) | quantise(glow / (1 + absf(glow)), 255) << 16
                      | quantise(-glow, 255) << 24;
    Shades shades;
    memcpy(&shades, &material, sizeof shades);
    return shades;
}

static inline float outside(Shades shades, Shades low, Shades high)
{
    int most = 0;
    for (int i = 0; i < SHADES; i++)
        most = GREATER(most, GREATER(low.of[i] - shades.of[i], shades.of[i] - high.of[i]));
    return (float)most / 255;
}

VECTORISED static void find_nearest(Nearest *out, const KdTree *tree, const KdLeaf *leaf)
{
    Walk walk;
    walk_begin(&walk, tree, &leaf->at, coarseness);
    Nearest nearest = {0};
    FOR_EACH_LANE (lane)
        walk.reach[lane] = nearest.squared[lane] = FLT_MAX;
    while (walk_next(&walk)) {
        for (int i = 0; i < walk.count; i++) {
            const uint32_t index = walk_index(&walk, i);
            if (index == KD_FILLER)
                continue;
            FOR_EACH_LANE (lane) {
                const vec3 d = walk_offset(&walk, i, lane);
                const uint32_t is_nearer = -(uint32_t)(dot(d, d) < nearest.squared[lane]);
                nearest.index[lane] ^= (nearest.index[lane] ^ index) & is_nearer;
                nearest.squared[lane] = minf(nearest.squared[lane], dot(d, d));
            }
        }
        memcpy(walk.reach, nearest.squared, sizeof walk.reach);
    }
    *out = nearest;
}

/* Widens each lane's range to all the other surface's shades within its squared reach. */
static void widen_ranges(Shades low[LANES], Shades high[LANES], const float reach[LANES],
                         const KdLeaf *leaf, const Match *match)
{
    Walk walk;
    walk_begin(&walk, match->other_tree, &leaf->at, coarseness);
    memcpy(walk.reach, reach, sizeof walk.reach);
    while (walk_next(&walk)) {
        for (int i = 0; i < walk.count; i++) {
            if (walk_index(&walk, i) == KD_FILLER)
                continue;
            const Shades shades = shades_of(match->others[walk_index(&walk, i)].material);
            for (int lane = 0; lane < LANES; lane++) {
                const vec3 d = walk_offset(&walk, i, lane);
                for (int k = 0; dot(d, d) < reach[lane] && k < SHADES; k++) {
                    low[lane].of[k] = LESSER(low[lane].of[k], shades.of[k]);
                    high[lane].of[k] = GREATER(high[lane].of[k], shades.of[k]);
                }
            }
        }
    }
}

static void colour_gaps(float gaps[LANES], const KdLeaf *leaf, const Nearest *nearest,
                        const Match *match)
{
    const float slack = sampling_slack * match->voxel * minf(match->tolerance, 1);
    Shades own[LANES], low[LANES], high[LANES];
    float reach[LANES], total = 0;
    for (int lane = 0; lane < LANES; lane++) {
        const Material other = match->others[nearest->index[lane]].material;
        low[lane] = high[lane] = shades_of(other);
        own[lane] = shades_of(
            leaf->index[lane] == KD_FILLER ? other : match->splats[leaf->index[lane]].material);
        gaps[lane] = outside(own[lane], low[lane], high[lane]);
        total += gaps[lane];
        /* Where the surfaces part, that is the difference, whatever their colours. */
        reach[lane] = gaps[lane] > 0 ? minf(nearest->squared[lane], 16 * slack * slack)
                                           + slack * slack + FLT_MIN
                                     : 0;
    }
    if (total <= LANES * DIFF_SURFACE_COLOUR * match->tolerance / 3)
        return; /* well within the allowance, even without the slack */
    widen_ranges(low, high, reach, leaf, match);
    for (int lane = 0; lane < LANES; lane++)
        gaps[lane] = outside(own[lane], low[lane], high[lane]);
}

static float distance_to_disc(vec3 p, const Splat *disc, float voxel)
{
    const vec3 d = sub3(p, disc->position), normal = normal_unpack(disc->normal);
    const float height = dot(d, normal);
    const float beyond = maxf(length(cross(d, normal)) - shape_radius(disc->shape) * voxel, 0);
    return minf(sqrtf(height * height + beyond * beyond) / voxel, FLT_MAX);
}

static void paint(Splat *splat, float difference, float tolerance)
{
    const float grey = byte_fraction(splat->material.colour, 1);
    splat->material = (Material){.colour = heat_colour(grey, difference, tolerance)};
}

static Verdict judge_leaf(const KdLeaf *leaf, const Match *match)
{
    Nearest nearest;
    float gaps[LANES], distances[LANES] = {0};
    find_nearest(&nearest, match->other_tree, leaf);
    colour_gaps(gaps, leaf, &nearest, match);

    Verdict verdict = {0};
    float count = 0;
    for (int lane = 0; lane < LANES; lane++) {
        if (leaf->index[lane] == KD_FILLER)
            continue;
        distances[lane] = distance_to_disc(lane_get(&leaf->at, lane),
                                           &match->others[nearest.index[lane]], match->voxel);
        if (distances[lane] > verdict.distance) {
            verdict.distance = distances[lane];
            verdict.furthest_lane = lane;
        }
        verdict.distance_sum += distances[lane];
        verdict.colour += gaps[lane];
        count++;
    }
    verdict.colour /= count;
    for (int lane = 0; match->heat && lane < LANES; lane++)
        if (leaf->index[lane] != KD_FILLER)
            paint(&match->heat[leaf->index[lane]],
                  maxf(distances[lane], gaps[lane] / DIFF_SURFACE_COLOUR), match->tolerance);
    return verdict;
}

/* Adds to `out` what one way round shows. */
static bool judge(Difference *out, double *distance_sum, const Match *match, Error *err)
{
    const KdTree *tree = match->tree;
    Verdict *verdicts = memory_array(tree->leaf_count, sizeof *verdicts, err);
    if (!verdicts)
        return false;
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t i = 0; i < tree->leaf_count; i++)
        verdicts[i] = judge_leaf(&tree->leaves[i], match);

    for (size_t i = 0; i < tree->leaf_count; i++) {
        *distance_sum += verdicts[i].distance_sum;
        if (verdicts[i].distance > out->distance) {
            out->distance = verdicts[i].distance;
            out->distance_at = lane_get(&tree->leaves[i].at, verdicts[i].furthest_lane);
        }
        if (verdicts[i].colour > out->colour) {
            out->colour = verdicts[i].colour;
            out->colour_at = lane_get(&tree->leaves[i].at, LANES / 2);
        }
    }
    free(verdicts);
    return true;
}

/* Copies both, for colouring. */
static bool begin_heat(Points *heat, const Points *a, const Points *b, Error *err)
{
    heat->count = a->count + b->count;
    if (!RESERVE(heat->splats, heat->capacity, heat->count, err))
        return false;
    memcpy(mempcpy(heat->splats, a->splats, a->count * sizeof(Splat)), b->splats,
           b->count * sizeof(Splat));
    return true;
}

/* Keeps, from `first` on, only the splats that are hot; the others would hide the first surface. */
static void trim_heat(Points *heat, size_t first)
{
    size_t kept = first;
    for (size_t i = first; i < heat->count; i++)
        if (heat_is_hot(heat->splats[i].material.colour))
            heat->splats[kept++] = heat->splats[i];
    heat->count = kept;
}

bool diff_surfaces(Difference *out, Points *heat, const Points *a, const Points *b, float voxel,
                   float tolerance, Error *err)
{
    *out = (Difference){0};
    if (!heat && a->count == b->count
        && memcmp(a->splats, b->splats, a->count * sizeof(Splat)) == 0)
        return true;

    KdTree trees[2] = {0};
    double sum = 0;
    const bool ok = kdtree_build(&trees[0], a, err) && kdtree_build(&trees[1], b, err)
                    && (!heat || begin_heat(heat, a, b, err))
                    && judge(out, &sum,
                             &(Match){a->splats, b->splats, &trees[0], &trees[1], voxel, tolerance,
                                      heat ? heat->splats : NULL},
                             err)
                    && judge(out, &sum,
                             &(Match){b->splats, a->splats, &trees[1], &trees[0], voxel, tolerance,
                                      heat ? heat->splats + a->count : NULL},
                             err);
    if (ok && heat)
        trim_heat(heat, a->count);
    out->mean_distance = (float)fmin(sum / (double)(a->count + b->count), FLT_MAX);
    kdtree_free(&trees[0]);
    kdtree_free(&trees[1]);
    return ok;
}
