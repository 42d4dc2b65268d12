/* Radii from Voronoi cells. If each disc covers the part of its plane that is nearer to its own
 * point than to any other, the discs close the surface, be the points a grid, random, or in lines.
 *
 * Along a unit direction u, the cell ends at the least |d|^2 / (2 u.d) over the offsets d to other
 * points. So eight running extremes of u.d / |d|^2 give its extent in eight directions. */
#include <float.h>

#include "base/quantile.h"
#include "formats/patch.h"

enum { AXES = 4 };

/* For the corners that lie between the eight directions. It gives a square grid SPLAT_RADIUS. */
static const float margin = SPLAT_RADIUS * 1.41421356f;

/* In typical radii. A larger disc has to show that it is no stray's. */
static const float unquestioned = 2.5f, vast = 8;

/* A large disc with less than this share of the radius that it needs closes nothing, and is only a
 * blot. */
static const float closing = 0.75f;

/* A leaf's points, with directions in each one's plane. The first is towards a nearest neighbour,
 * so that the second runs straight out from a scan line, where cells are long and thin. */
typedef struct Site {
    Lanes3 u, v;
    const KdTree *tree;
    const KdLeaf *leaf;
    const Lanes3 *normals;
} Site;

/* Sets the directions, and gives the squared length of the leaf. */
VECTORISED static float align(Site *site)
{
    const KdLeaf *leaf = site->leaf;
    float furthest[LANES];
    FOR_EACH_LANE (lane) {
        const vec3 p = lane_get(&leaf->at, lane), n = lane_get(site->normals, lane);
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
        lane_set(&site->u, lane, cross(v, n));
        lane_set(&site->v, lane, v);
        furthest[lane] = far;
    }
    return lanes_most(furthest);
}

/* For each of the eight directions u, the most that u.d / |d|^power is for any offset d so far. */
typedef struct Supports {
    float high[AXES][LANES], low[AXES][LANES];
} Supports;

/* With a squared reach the power is 1, and what lies beyond does not count. With none it is 2. */
static inline void add_support(Supports *restrict supports, const Site *site, vec3 other,
                               const float *reach)
{
    FOR_EACH_LANE (lane) {
        const vec3 d = sub3(other, lane_get(&site->leaf->at, lane));
        const float square = FLT_MIN + d.x * d.x + d.y * d.y + d.z * d.z;
        const float weight = !reach ? 1 / square : square < reach[lane] ? 1 / sqrtf(square) : 0;
        const float u = dot(d, lane_get(&site->u, lane)) * weight;
        const float v = dot(d, lane_get(&site->v, lane)) * weight;
        const float along[AXES] = {u, v, u + v, u - v};
#pragma GCC unroll AXES
        for (int axis = 0; axis < AXES; axis++) {
            supports->high[axis][lane] = maxf(supports->high[axis][lane], along[axis]);
            supports->low[axis][lane] = minf(supports->low[axis][lane], along[axis]);
        }
    }
}

static inline float least_support(const Supports *supports, int lane)
{
    const float(*high)[LANES] = supports->high, (*low)[LANES] = supports->low;
    const float straight =
        minf(minf(high[0][lane], -low[0][lane]), minf(high[1][lane], -low[1][lane]));
    const float slanted =
        minf(minf(high[2][lane], -low[2][lane]), minf(high[3][lane], -low[3][lane]));
    return minf(straight, slanted * 0.70710678f);
}

static inline void walk_supports(Supports *supports, const Site *site, const float reach[LANES],
                                 bool by_angle)
{
    Walk walk;
    walk_begin(&walk, site->tree, &site->leaf->at, PATCH_COARSENESS);
    memcpy(walk.reach, reach, sizeof walk.reach);
    while (walk_next(&walk))
        for (int i = 0; i < walk.count; i++)
            add_support(supports, site, found_position(walk.found[i]),
                        by_angle ? walk.reach : NULL);
}

/* Radii that cover the cells. They are never too small, and vast where a cell is open. */
static inline void set_radii(float radii[LANES], const Supports *supports)
{
    FOR_EACH_LANE (lane)
        radii[lane] = margin / 2 / maxf(least_support(supports, lane), FLT_MIN);
}

VECTORISED static void cover_cells(float radii[LANES], const Site *site, const float reach[LANES])
{
    Supports supports = {0};
    walk_supports(&supports, site, reach, false);
    set_radii(radii, &supports);
}

/* The same for one short reach, unless very many points lie within it. */
VECTORISED static bool cover_cells_quickly(float radii[LANES], const Site *site, float reach)
{
    Nearby nearby;
    if (!kdtree_nearby(&nearby, site->tree, lanes_box(&site->leaf->at), reach))
        return false;
    Supports supports = {0};
    for (size_t i = 0; i < nearby.count; i++)
        for (uint32_t lanes = nearby.lanes[i]; lanes; lanes &= lanes - 1)
            add_support(&supports, site, lane_get(&nearby.leaves[i]->at, __builtin_ctz(lanes)),
                        NULL);
    set_radii(radii, &supports);
    return true;
}

/* A cell on a ragged border may close too, far outside; but no point lies ahead in that direction.
 */
VECTORISED static uint32_t lanes_surrounded(const Site *site, const float reach[LANES])
{
    Supports cosines = {0};
    walk_supports(&cosines, site, reach, true);
    uint32_t lanes = 0;
    FOR_EACH_LANE (lane)
        lanes |= (uint32_t)(least_support(&cosines, lane) > 0.65f) << lane;
    return lanes;
}

/* The share of the leaf that lies in a point's plane and faces the same way: nearly all of it on
 * a surface, and little among strays. A clump's own members are too near to have a say. */
static float agreement(const Site *site, int lane, float radius)
{
    const vec3 p = lane_get(&site->leaf->at, lane), normal = lane_get(site->normals, lane);
    float voters = 3, votes = 0; /* three against, so that a few votes never make it sure */
    for (int other = 0; other < LANES; other++) {
        const vec3 d = sub3(lane_get(&site->leaf->at, other), p);
        const bool has_say = length(d) > radius / 5;
        voters += has_say;
        votes += has_say && absf(dot(d, normal)) < 0.2f * length(d)
                 && absf(dot(normal, lane_get(site->normals, other))) > 0.9f;
    }
    return votes / voters;
}

/* The surer it is that a point lies on a surface, the more its disc may exceed the typical. It
 * must also be in keeping with the nearest points, or a far scan line would bridge a street. */
static float inner_radius(float covering, const Site *site, const Patches *patches, int lane,
                          float typical)
{
    const float last = sqrtf(patches->reach[lane]);
    /* Many neighbours at one distance are the rim of a much denser part. It does not see this far,
     * so its half of the gap is ours to cover. */
    const bool is_by_rim = sqrtf(patches->middle[lane]) > 0.85f * last && covering < 12 * typical;
    const float wanted = is_by_rim ? minf(2 * covering, 1.1f * last) : minf(covering, 0.9f * last);
    const float third = sqrtf(patches->near[lane]), radius = minf(wanted, 3.5f * third);
    const bool is_smooth = patches->roughness[lane] < 0.15f;
    const float doubt = is_smooth ? 1 - agreement(site, lane, radius) : 1;
    const float least =
        minf(minf(covering, unquestioned * typical), (is_smooth ? 8 : 1.5f) * third);
    const float allowed = minf(radius, typical / (doubt * doubt));
    return allowed > closing * minf(covering, wanted) ? maxf(least, allowed) : least;
}

/* On the border of a grid, the last neighbour is about 3.6 spacings away, and the third one. In a
 * corner or a clump, the last says too much. */
static float border_radius(const Site *site, const Patches *patches, int lane, float typical)
{
    const float radius = SPLAT_RADIUS * sqrtf(patches->reach[lane]) / 3.6f;
    const float third = sqrtf(patches->near[lane]);
    return minf(minf(radius, clampf(typical, 0.6f * third, 1.2f * third)),
                typical * mixf(1, unquestioned, agreement(site, lane, 0)));
}

/* A vast disc closes a surface among others like it; alone it is a blot. */
static void remove_blots(float radii[LANES], float typical)
{
    float sorted[LANES];
    memcpy(sorted, radii, sizeof sorted);
    const float usual = quantile(sorted, LANES, 0.3), most = maxf(vast * typical, 1.5f * usual);
    FOR_EACH_LANE (lane)
        radii[lane] = most > closing * radii[lane] ? minf(radii[lane], most)
                                                   : maxf(unquestioned * typical, usual);
}

/* Looks much further from these lanes, whose cells were open or large. */
static void size_with_care(float radii[LANES], const Site *site, const Patches *patches,
                           uint32_t lanes, float typical)
{
    float reach[LANES], covering[LANES];
    FOR_EACH_LANE (lane)
        reach[lane] = lanes >> lane & 1 ? minf(9 * patches->reach[lane], FLT_MAX) : 0;
    const uint32_t surrounded = lanes_surrounded(site, reach);
    FOR_EACH_LANE (lane)
        reach[lane] = surrounded >> lane & 1 ? reach[lane] : 0;
    cover_cells(covering, site, reach);

    for (int lane = 0; lane < LANES; lane++) {
        if (surrounded >> lane & 1)
            radii[lane] = inner_radius(covering[lane], site, patches, lane, typical);
        else if (lanes >> lane & 1)
            radii[lane] = border_radius(site, patches, lane, typical);
    }
    if (lanes_most(radii) > vast * typical)
        remove_blots(radii, typical);
}

/* Returns the lanes whose radii pass the usual. */
static uint32_t cover_usual_cells(float radii[LANES], const Site *site, float distance, float usual)
{
    if (!cover_cells_quickly(radii, site, distance * distance)) {
        float reach[LANES];
        FOR_EACH_LANE (lane)
            reach[lane] = distance * distance;
        cover_cells(radii, site, reach);
    }
    return ~lanes_below(radii, usual) & ((1u << LANES) - 1);
}

void patches_size(float radii[LANES], const KdTree *tree, const KdLeaf *leaf, const Lanes3 *normals,
                  const Patches *fitted, float typical)
{
    /* Nearly every cell is closed by points within a part of the leaf's length. */
    Site site = {.tree = tree, .leaf = leaf, .normals = normals};
    const float span = minf(sqrtf(align(&site)), 16 * typical);
    const float usual = minf(span / 2, unquestioned * typical);
    uint32_t unsure = cover_usual_cells(radii, &site, 0.45f * span, usual);
    if (unsure)
        unsure = cover_usual_cells(radii, &site, 0.7f * span, usual);
    if (!unsure)
        return;
    Patches patches;
    if (!fitted)
        patches_fit(&patches, tree, leaf, unsure);
    size_with_care(radii, &site, fitted ? fitted : &patches, unsure, typical);
}
