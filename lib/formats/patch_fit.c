/* Planes through neighbourhoods, by weighted principal components (Hoppe et al., 1992). */
#include <float.h>

#include "formats/patch.h"

enum { WIDENINGS = 2, NEWTON_STEPS = 10 };

/* A fit with more doubt than this is tried again over a neighbourhood this much wider. */
static const float doubt_limit = 0.15f, widening = 2.5f;

/* Weighted sums of the offsets to the neighbours, of their squares, and of their products yz, zx
 * and xy. */
typedef struct Moments {
    float weight[LANES];
    Lanes3 sum, squares, products;
} Moments;

typedef struct Fits {
    Lanes3 normal;
    float roughness[LANES], doubt[LANES];
} Fits;

/* A symmetric matrix. */
typedef struct Spread {
    vec3 diagonal, across; /* yz, zx and xy */
} Spread;

static inline vec3 products_of(vec3 v)
{
    return vec3(v.y * v.z, v.z * v.x, v.x * v.y);
}

/* Points at the very same place are not neighbours. */
VECTORISED static void find_reach(Patches *out, const KdTree *tree, const KdLeaf *leaf,
                                  uint32_t lanes)
{
    const vec3 whole = box_size(tree->box);
    float nearest[PATCH_NEIGHBOURS][LANES];
    for (int k = 0; k < PATCH_NEIGHBOURS; k++)
        FOR_EACH_LANE (lane)
            nearest[k][lane] = lanes >> lane & 1 ? dot(whole, whole) : 0;

    Walk walk;
    walk_begin(&walk, tree, &leaf->at, PATCH_COARSENESS);
    memcpy(walk.reach, nearest[PATCH_NEIGHBOURS - 1], sizeof walk.reach);
    while (walk_next(&walk)) {
        for (int i = 0; i < walk.count; i++) {
            FOR_EACH_LANE (lane) {
                const vec3 d = walk_offset(&walk, i, lane);
                float distance = dot(d, d) > 0 ? dot(d, d) : FLT_MAX;
#pragma GCC unroll PATCH_NEIGHBOURS
                for (int k = 0; k < PATCH_NEIGHBOURS; k++) {
                    const float held = nearest[k][lane];
                    nearest[k][lane] = minf(held, distance);
                    distance = maxf(held, distance);
                }
            }
        }
        memcpy(walk.reach, nearest[PATCH_NEIGHBOURS - 1], sizeof walk.reach);
    }
    memcpy(out->near, nearest[2], sizeof out->near);
    memcpy(out->middle, nearest[PATCH_NEIGHBOURS / 2], sizeof out->middle);
    memcpy(out->reach, walk.reach, sizeof out->reach);
}

/* Offsets are measured in reaches, and weights fall to zero at one. */
VECTORISED static void sum_moments(Moments *out, const KdTree *tree, const KdLeaf *leaf,
                                   const float reach[LANES])
{
    Walk walk;
    walk_begin(&walk, tree, &leaf->at, PATCH_COARSENESS);
    float unit[LANES];
    FOR_EACH_LANE (lane) {
        walk.reach[lane] = reach[lane];
        unit[lane] = reach[lane] > FLT_MIN ? 1 / sqrtf(reach[lane]) : 0;
    }
    Moments m = {0};
    while (walk_next(&walk)) {
        for (int i = 0; i < walk.count; i++) {
            FOR_EACH_LANE (lane) {
                const vec3 d = scale3(walk_offset(&walk, i, lane), unit[lane]);
                const float weight = dot(d, d) > 0 ? maxf(1 - dot(d, d), 0) : 0;
                const vec3 w = scale3(d, weight);
                m.weight[lane] += weight;
                lane_set(&m.sum, lane, add3(lane_get(&m.sum, lane), w));
                lane_set(&m.squares, lane, add3(lane_get(&m.squares, lane), mul3(w, d)));
                lane_set(&m.products, lane,
                         add3(lane_get(&m.products, lane), vec3(w.y * d.z, w.z * d.x, w.x * d.y)));
            }
        }
    }
    *out = m;
}

/* The covariance, scaled to a trace of one. A trace of unevenness settles ties in favour of +Y. */
static inline Spread spread_of(const Moments *m, int lane)
{
    const vec3 sum = lane_get(&m->sum, lane);
    const float share = 1 / maxf(m->weight[lane], FLT_MIN);
    const vec3 diagonal = sub3(lane_get(&m->squares, lane), scale3(mul3(sum, sum), share));
    const vec3 across = sub3(lane_get(&m->products, lane), scale3(products_of(sum), share));
    const float scale = 1 / maxf(diagonal.x + diagonal.y + diagonal.z, 1e-12f);
    return (Spread){add3(scale3(diagonal, scale), vec3(2e-5f, 0, 1e-5f)), scale3(across, scale)};
}

/* In rising order. From zero, Newton's method climbs to the least root of the characteristic
 * cubic without passing it. */
static inline vec3 eigenvalues_of(Spread s)
{
    const vec3 d = s.diagonal, a = s.across;
    const float trace = d.x + d.y + d.z;
    const float minors = d.y * d.z + d.z * d.x + d.x * d.y - dot(a, a);
    const float determinant = d.x * d.y * d.z + 2 * a.x * a.y * a.z - dot(d, mul3(a, a));
    float least = 0;
#pragma GCC unroll NEWTON_STEPS
    for (int step = 0; step < NEWTON_STEPS; step++) {
        const float value = ((least - trace) * least + minors) * least - determinant;
        const float slope = (3 * least - 2 * trace) * least + minors;
        least = clampf(least - value / maxf(slope, 1e-6f), 0, trace / 3);
    }
    const float half = (trace - least) / 2;
    const float apart = sqrtf(maxf(half * half - (minors - 2 * half * least), 0));
    return vec3(least, half - apart, half + apart);
}

/* It is at right angles to each row of the matrix less its eigenvalue. */
static inline vec3 eigenvector_of(Spread s, float value)
{
    const vec3 a = s.across, d = sub3(s.diagonal, vec3(value, value, value));
    const vec3 x = vec3(d.x, a.z, a.y), y = vec3(a.z, d.y, a.x), z = vec3(a.y, a.x, d.z);
    const vec3 yz = cross(y, z), zx = cross(z, x), xy = cross(x, y);
    vec3 best = choose3(dot(yz, yz) > dot(zx, zx), yz, zx);
    best = choose3(dot(xy, xy) > dot(best, best), xy, best);
    return normalize(choose3(dot(best, best) > 1e-30f, best, vec3(0, 1, 0)));
}

VECTORISED static void solve(Fits *restrict out, const Moments *m)
{
    FOR_EACH_LANE (lane) {
        const Spread spread = spread_of(m, lane);
        const vec3 values = eigenvalues_of(spread), n = eigenvector_of(spread, values.x);
        const vec3 squares = lane_get(&m->squares, lane);
        const float along =
            dot(squares, mul3(n, n)) + 2 * dot(lane_get(&m->products, lane), products_of(n));
        lane_set(&out->normal, lane, n);
        out->roughness[lane] = along / maxf(squares.x + squares.y + squares.z, FLT_MIN);
        out->doubt[lane] = (values.x + 0.02f * values.z) / maxf(values.y, 1e-6f);
    }
}

void patches_fit(Patches *out, const KdTree *tree, const KdLeaf *leaf, uint32_t lanes)
{
    find_reach(out, tree, leaf, lanes);
    float reach[LANES];
    FOR_EACH_LANE (lane)
        reach[lane] = 1.2f * out->reach[lane]; /* so that the last neighbour has some weight */
    for (int round = 0; lanes && round <= WIDENINGS; round++) {
        Moments moments;
        Fits fits;
        sum_moments(&moments, tree, leaf, reach);
        solve(&fits, &moments);
        for (int lane = 0; lane < LANES; lane++) {
            /* At a crease or in foliage, a wider fit is no better and only blurs. */
            if (round == 0 || (lanes >> lane & 1 && fits.doubt[lane] < 0.6f * out->doubt[lane])) {
                lane_set(&out->normal, lane, lane_get(&fits.normal, lane));
                out->roughness[lane] = fits.roughness[lane];
                out->doubt[lane] = fits.doubt[lane];
            }
            lanes &= ~((uint32_t)(out->doubt[lane] < doubt_limit) << lane);
            reach[lane] = lanes >> lane & 1 ? minf(reach[lane] * widening * widening, FLT_MAX) : 0;
        }
    }
}
