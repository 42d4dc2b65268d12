/* Radii from Voronoi cells. If each disc covers the part of its plane that is nearer to its own
 * point than to any other, the discs close the surface, be the points a grid, random, or in lines.
 *
 * Along a unit direction u, the cell ends at the least |d|^2 / (2 u.d) over the offsets d to other
 * points. So eight running extremes of u.d / |d|^2 give its extent in eight directions. */
#include <float.h>

#include "formats/patch.h"

enum { AXES = 4 };

/* For the corners that lie between the eight directions. It gives a square grid SPLAT_RADIUS. */
static const float margin = SPLAT_RADIUS * 1.41421356f;

/* In typical radii: the most for a point on a border or on its own, and in a rough neighbourhood.
 */
static const float open_limit = 1.5f, rough_limit = 2.5f;

/* Directions in each point's plane. The first is towards a nearest neighbour, so that the second
 * runs straight out from a scan line or from the edge of a grid, where cells are long and thin. */
typedef struct Compass {
    Lanes3 u, v;
} Compass;

/* Also gives the squared length of the leaf. */
VECTORISED static float align(Compass *restrict out, const KdLeaf *leaf, const Lanes3 *normals)
{
    float furthest[LANES];
    FOR_EACH_LANE (lane) {
        const vec3 p = lane_get(&leaf->at, lane), n = lane_get(normals, lane);
        vec3 offset = {0};
        float nearest = FLT_MAX, far = 0;
#pragma GCC unroll LANES
        for (int other = 0; other < LANES; other++) {
            const vec3 d = sub3(lane_get(&leaf->at, other), p);
            const float distance = dot(d, d) > 0 ? dot(d, d) : FLT_MAX;
            offset = choose3(distance < nearest, d, offset);
            nearest = minf(nearest, distance);
            far = maxf(far, dot(d, d));
        }
        const vec3 side = cross(n, offset);
        const vec3 v =
            normalize(choose3(dot(side, side) > 1e-4f * nearest, side, tangents_of(n).v));
        lane_set(&out->u, lane, cross(v, n));
        lane_set(&out->v, lane, v);
        furthest[lane] = far;
    }
    return lanes_most(furthest);
}

/* How far each cell extends, judging by the points within the squared reach. Never too little. */
VECTORISED static void measure_cells(float extents[LANES], const KdTree *tree, const KdLeaf *leaf,
                                     const Compass *compass, const float reach[LANES])
{
    Walk walk;
    walk_begin(&walk, tree, &leaf->at, PATCH_COARSENESS);
    memcpy(walk.reach, reach, sizeof walk.reach);
    float high[AXES][LANES] = {0}, low[AXES][LANES] = {0};
    while (walk_next(&walk)) {
        for (int i = 0; i < walk.count; i++) {
            FOR_EACH_LANE (lane) {
                const vec3 d = walk_offset(&walk, i, lane);
                const float inverse = 1 / (dot(d, d) + FLT_MIN);
                const float u = dot(d, lane_get(&compass->u, lane)) * inverse;
                const float v = dot(d, lane_get(&compass->v, lane)) * inverse;
                const float along[AXES] = {u, v, u + v, u - v};
#pragma GCC unroll AXES
                for (int axis = 0; axis < AXES; axis++) {
                    high[axis][lane] = maxf(high[axis][lane], along[axis]);
                    low[axis][lane] = minf(low[axis][lane], along[axis]);
                }
            }
        }
    }
    FOR_EACH_LANE (lane) {
        const float straight =
            minf(minf(high[0][lane], -low[0][lane]), minf(high[1][lane], -low[1][lane]));
        const float slanted =
            minf(minf(high[2][lane], -low[2][lane]), minf(high[3][lane], -low[3][lane]));
        extents[lane] = 0.5f / maxf(minf(straight, slanted * 0.70710678f), FLT_MIN);
    }
}

/* Which of these lanes lie on a surface. Stray points may line up by chance, but not a leaf of
 * them; so the lanes vote, and then a crease passes too. */
static uint32_t lanes_on_surface(const Patches *patches, uint32_t lanes)
{
    float total = 0;
    uint32_t smooth = 0;
    for (int lane = 0; lane < LANES; lane++) {
        total += lanes >> lane & 1 ? patches->roughness[lane] : 0;
        smooth |= (uint32_t)(patches->roughness[lane] < 0.35f) << lane;
    }
    return total < 0.13f * (float)__builtin_popcount(lanes) ? lanes & smooth : 0;
}

/* Looks much further from these lanes, whose cells were open or large. */
static void size_with_care(float radii[LANES], const KdTree *tree, const KdLeaf *leaf,
                           const Compass *compass, const Patches *patches, uint32_t lanes,
                           float typical)
{
    float reach[LANES], extents[LANES];
    FOR_EACH_LANE (lane)
        reach[lane] = lanes >> lane & 1 ? minf(9 * patches->reach[lane], FLT_MAX) : 0;
    measure_cells(extents, tree, leaf, compass, reach);

    uint32_t large = 0;
    for (int lane = 0; lane < LANES; lane++) {
        if (!(lanes >> lane & 1))
            continue;
        const bool is_closed = 2 * extents[lane] < sqrtf(reach[lane]);
        /* On the border of a grid, the last neighbour is about 3.6 spacings away. */
        const float by_density = SPLAT_RADIUS * sqrtf(patches->reach[lane]) / 3.6f;
        radii[lane] = is_closed ? margin * extents[lane] : minf(by_density, open_limit * typical);
        large |= (uint32_t)(radii[lane] > rough_limit * typical) << lane;
    }
    const uint32_t stray = large & ~lanes_on_surface(patches, large);
    for (int lane = 0; lane < LANES; lane++)
        if (stray >> lane & 1)
            radii[lane] = open_limit * typical;
}

void patches_size(float radii[LANES], const KdTree *tree, const KdLeaf *leaf, const Lanes3 *normals,
                  const Patches *fitted, float typical)
{
    /* Nearly every cell is closed by points within half a leaf's length. */
    Compass compass;
    const float near = minf(0.5f * sqrtf(align(&compass, leaf, normals)), 8 * typical);
    float reach[LANES];
    FOR_EACH_LANE (lane)
        reach[lane] = near * near;
    measure_cells(radii, tree, leaf, &compass, reach);

    uint32_t unsure = 0;
    for (int lane = 0; lane < LANES; lane++) {
        radii[lane] *= margin;
        unsure |= (uint32_t)(radii[lane] > minf(near, rough_limit * typical)) << lane;
    }
    if (!unsure)
        return;
    Patches patches;
    if (!fitted)
        patches_fit(&patches, tree, leaf, unsure);
    size_with_care(radii, tree, leaf, &compass, fitted ? fitted : &patches, unsure, typical);
}
