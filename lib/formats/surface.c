#include "formats/surface.h"

#include <float.h>

#include "base/memory.h"
#include "base/quantile.h"
#include "formats/patch.h"

enum { SAMPLED_LEAVES = 512, SAMPLES = SAMPLED_LEAVES * LANES, ALL_LANES = (1 << LANES) - 1 };

/* In voxels. Half floats are still precise here. */
static const float least_radius = 0x1p-12f;

/* A leaf's splats, side by side. */
typedef struct Survey {
    uint32_t normal[LANES];
    float radius[LANES];
} Survey;

static inline bool is_known(float radius)
{
    return (radius >= FLT_MIN) & (radius <= KD_COORDINATE_LIMIT);
}

static inline float given_radius(const Splat *splat)
{
    return absf(uintBitsToFloat(splat->shape));
}

/* One with no neighbours at all has no radius yet, and becomes typical. */
static inline void finish_shape(Splat *splat, float radius, float voxel)
{
    splat->shape = shape_pack(is_known(radius) ? maxf(radius / voxel, least_radius) : SPLAT_RADIUS,
                              !(splat->shape >> 31));
}

/* Either side of a splat shows, but normals that agree pack better, and suit other tools. */
static inline vec3 facing_out(vec3 normal, vec3 position, Box box)
{
    const vec3 outward = sub3(scale3(position, 2), add3(box.min, box.max));
    const float lean = dot(normal, outward);
    const bool is_edge_on = lean * lean <= 1e-4f * dot(outward, outward);
    return scale3(normal, (is_edge_on ? dot(normal, vec3(0.36f, 0.8f, 0.48f)) : lean) < 0 ? -1 : 1);
}

/* Fills in what the leaf's splats lack. */
VECTORISED static void survey_leaf(Survey *restrict out, const KdTree *tree, const KdLeaf *leaf,
                                   const Splat *splats, float typical)
{
    for (int lane = 0; lane < LANES; lane++) {
        static const Splat filler = {0};
        const Splat *splat = leaf->index[lane] == KD_FILLER ? &filler : &splats[leaf->index[lane]];
        out->normal[lane] = splat->normal;
        out->radius[lane] = given_radius(splat);
    }
    uint32_t unknown = 0;
    FOR_EACH_LANE (lane)
        unknown |= (uint32_t)(out->normal[lane] == NORMAL_UNKNOWN) << lane;

    Patches patches;
    if (unknown) {
        patches_fit(&patches, tree, leaf, ALL_LANES);
        FOR_EACH_LANE (lane) {
            const uint32_t fitted = normal_pack(
                facing_out(lane_get(&patches.normal, lane), lane_get(&leaf->at, lane), tree->box));
            out->normal[lane] = out->normal[lane] == NORMAL_UNKNOWN ? fitted : out->normal[lane];
        }
    }
    Lanes3 normals;
    float radii[LANES];
    FOR_EACH_LANE (lane)
        lane_set(&normals, lane, normal_unpack(out->normal[lane]));
    patches_size(radii, tree, leaf, &normals, unknown ? &patches : NULL, typical);
    FOR_EACH_LANE (lane)
        out->radius[lane] = is_known(out->radius[lane]) ? out->radius[lane] : radii[lane];
}

/* The spacing of a grid whose radius is the median of those known. */
static float voxel_from(float *radii, size_t count, const StreamHead *head)
{
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        if (is_known(radii[i]))
            radii[known++] = radii[i];
    const float size = length(sub3(head->max, head->min));
    return known ? quantile(radii, known, 0.5) / SPLAT_RADIUS : is_known(size) ? size : 1;
}

/* Only where the points are plainly smooth can they prove a normal wrong. */
static bool normals_are_wrong(const KdTree *tree, const Splat *splats)
{
    const size_t leaves = LESSER(tree->leaf_count, SAMPLED_LEAVES);
    size_t judged = 0, wrong = 0;
#pragma omp parallel for schedule(dynamic, 16) reduction(+ : judged, wrong)
    for (size_t i = 0; i < leaves; i++) {
        const KdLeaf *leaf = &tree->leaves[i * tree->leaf_count / leaves];
        Patches patches;
        patches_fit(&patches, tree, leaf, ALL_LANES);
        for (int lane = 0; lane < LANES; lane++) {
            const uint32_t given =
                leaf->index[lane] == KD_FILLER ? NORMAL_UNKNOWN : splats[leaf->index[lane]].normal;
            if (given != NORMAL_UNKNOWN && patches.roughness[lane] < 0.02f
                && patches.doubt[lane] < 0.1f) {
                judged++;
                wrong += absf(dot(normal_unpack(given), lane_get(&patches.normal, lane)))
                         < 0.866f; /* 30 degrees */
            }
        }
    }
    return judged >= SAMPLES / 2 && wrong > judged / 4;
}

static void forget_normals(Points *points)
{
#pragma omp parallel for
    for (size_t i = 0; i < points->count; i++)
        points->splats[i].normal = NORMAL_UNKNOWN;
}

/* Three digits of it are plenty, and read better. */
static double sample_voxel(const KdTree *tree, const Splat *splats, const StreamHead *head)
{
    const size_t leaves = LESSER(tree->leaf_count, SAMPLED_LEAVES);
    float radii[SAMPLES];
#pragma omp parallel for schedule(dynamic, 16)
    for (size_t i = 0; i < leaves; i++) {
        const KdLeaf *leaf = &tree->leaves[i * tree->leaf_count / leaves];
        Survey survey;
        survey_leaf(&survey, tree, leaf, splats, INFINITY);
        for (size_t lane = 0; lane < LANES; lane++)
            radii[i * LANES + lane] = leaf->index[lane] == KD_FILLER ? 0 : survey.radius[lane];
    }
    const double voxel = voxel_from(radii, leaves * LANES, head);
    const double scale = pow(10, 2 - floor(log10(voxel)));
    return round(voxel * scale) / scale;
}

/* Unless it is inlined, GCC 12 finds that it has no effect, and drops it. */
__attribute__((always_inline)) static inline void fetch_ahead(const Splat *splats,
                                                              const KdTree *tree, size_t leaf)
{
    const char *far = (const char *)&tree->leaves[LESSER(leaf + 64, tree->leaf_count - 1)];
    for (size_t at = 0; at < sizeof(KdLeaf); at += _Alignof(KdLeaf))
        __builtin_prefetch(far + at);
    for (int lane = 0; leaf + 2 < tree->leaf_count && lane < LANES; lane++) {
        const uint32_t index = tree->leaves[leaf + 2].index[lane];
        if (index != KD_FILLER) {
            __builtin_prefetch(&splats[index].normal, 1);
            __builtin_prefetch(&splats[index].shape, 1);
        }
    }
}

static void estimate(Splat *splats, const KdTree *tree, float voxel)
{
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t i = 0; i < tree->leaf_count; i++) {
        const KdLeaf *leaf = &tree->leaves[i];
        fetch_ahead(splats, tree, i);
        Survey survey;
        survey_leaf(&survey, tree, leaf, splats, voxel * SPLAT_RADIUS);
        for (int lane = 0; lane < LANES; lane++) {
            if (leaf->index[lane] != KD_FILLER) {
                splats[leaf->index[lane]].normal = survey.normal[lane];
                finish_shape(&splats[leaf->index[lane]], survey.radius[lane], voxel);
            }
        }
    }
}

static bool all_is_known(const Points *points)
{
    for (const Splat *s = points->splats; s < points->splats + points->count; s++)
        if (s->normal == NORMAL_UNKNOWN || !is_known(given_radius(s)))
            return false;
    return true;
}

static void finish_known(Points *points, StreamHead *head)
{
    float radii[SAMPLES];
    const size_t count = LESSER(points->count, SAMPLES);
    for (size_t i = 0; i < count; i++)
        radii[i] = given_radius(&points->splats[i * points->count / count]);
    if (!is_known((float)head->voxel))
        head->voxel = voxel_from(radii, count, head);
    const float voxel = (float)head->voxel;
#pragma omp parallel for
    for (size_t i = 0; i < points->count; i++)
        finish_shape(&points->splats[i], given_radius(&points->splats[i]), voxel);
}

bool surface_finish(Points *points, StreamHead *head, Normals *normals, Report *report, Error *err)
{
    if (*normals != NORMALS_ESTIMATE && all_is_known(points)) {
        finish_known(points, head);
        return true;
    }
    double since = report_now();
    KdTree tree;
    const bool ok = kdtree_build(&tree, points, err);
    if (ok) {
        report_lap(report, "sort", &since);
        report_progress(report, 0.4);
        if (*normals == NORMALS_AUTO && normals_are_wrong(&tree, points->splats))
            *normals = NORMALS_ESTIMATE;
        if (*normals == NORMALS_ESTIMATE)
            forget_normals(points);
        if (!is_known((float)head->voxel))
            head->voxel = sample_voxel(&tree, points->splats, head);
        estimate(points->splats, &tree, (float)head->voxel);
        report_lap(report, "surface", &since);
    }
    kdtree_free(&tree);
    return ok;
}
