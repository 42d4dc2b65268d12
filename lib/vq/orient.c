#include "vq/orient.h"

enum { PROBES = 8, TURNS = 4, POWER_STEPS = 8 };

/* Normals within this cosine, a quarter of a degree, belong to one flat face. */
static const float SAME_FACE = 0.99999f;

/* The unit vector along what `v` has across `axis`; any such vector if it has little. */
static vec3 across(vec3 v, vec3 axis)
{
    const vec3 rest = sub3(v, scale3(axis, dot(v, axis)));
    return dot(rest, rest) > 1e-6f ? normalize(rest) : tangents_of(axis).u;
}

static void turn_towards(Vectors *out, const Vectors *normals, vec3 side)
{
    FOR_EACH_ROW (i) {
        const vec3 n = vectors_get(normals, i);
        vectors_set(out, i, scale3(n, dot(n, side) < 0 ? -1.0f : 1.0f));
    }
}

/* The line that the normals lie along, whatever their signs; it points as most of them do. */
static vec3 common_line(const Vectors *normals)
{
    vec3 line = vectors_get(normals, 0);
    for (int step = 0; step < 3; step++) {
        Vectors turned;
        turn_towards(&turned, normals, line);
        line = normalize(vectors_mean(&turned));
    }
    return scale3(line, dot(line, vectors_mean(normals)) < 0 ? -1.0f : 1.0f);
}

/* The direction in which the positions spread most, of those across `ignored`, which may be zero.
 */
static vec3 longest_axis(const Vectors *p, vec3 ignored)
{
    const vec3 m = vectors_mean(p);
    const float xy = column_mean_product(p->x, p->y) - m.x * m.y;
    const float xz = column_mean_product(p->x, p->z) - m.x * m.z;
    const float yz = column_mean_product(p->y, p->z) - m.y * m.z;
    const Axes spread = {{column_mean_product(p->x, p->x) - m.x * m.x, xy, xz},
                         {xy, column_mean_product(p->y, p->y) - m.y * m.y, yz},
                         {xz, yz, column_mean_product(p->z, p->z) - m.z * m.z}};
    const float scale = 1 / (absf(spread.x.x + spread.y.y + spread.z.z) + 1e-6f);

    vec3 axis = vec3(0.48f, 0.6f, 0.64f);
    for (int step = 0; step < POWER_STEPS; step++) {
        axis = add3(scale3(axes_apply(spread, axis), scale), scale3(axis, 0.05f));
        axis = sub3(axis, scale3(ignored, dot(axis, ignored)));
    }
    return dot(axis, axis) > 1e-30f ? normalize(axis) : vec3(1, 0, 0);
}

static float width_along(const Vectors *positions, vec3 axis)
{
    Column places;
    vectors_project(places, positions, axis);
    const Range range = column_range(places);
    return range.high - range.low;
}

/* A side of the smallest rectangle about the positions, as they are seen along `axis`. */
static vec3 best_side(const Vectors *positions, vec3 axis)
{
    const float cosine = 0.92387953f, sine = 0.38268343f; /* of a right angle over TURNS */
    vec3 side = across(longest_axis(positions, axis), axis), best = side;
    float least = FLT_MAX;
    for (int turn = 0; turn < TURNS; turn++) {
        const vec3 other = cross(axis, side);
        const float area = (1 + width_along(positions, side)) * (1 + width_along(positions, other));
        best = area < least ? side : best;
        least = minf(area, least);
        side = add3(scale3(side, cosine), scale3(other, sine));
    }
    return best;
}

/* Some normals, each with the share of the splats that have it too. */
typedef struct Probes {
    vec3 normals[PROBES];
    float shares[PROBES];
} Probes;

static void probe(Probes *probes, const Columns *splats)
{
    for (int k = 0; k < PROBES; k++) {
        const vec3 normal =
            vectors_get(&splats->normal, splats->count * (2 * k + 1) / (2 * PROBES));
        int same = 0;
        for (int i = 0; i < ROWS; i++)
            same += dot(vectors_get(&splats->normal, i), normal) > SAME_FACE;
        probes->normals[k] = normal;
        probes->shares[k] = (float)same / ROWS;
    }
}

/* Finds the largest flat face that is not parallel to `known`, which may be zero. */
static bool find_face(vec3 *normal, const Probes *probes, vec3 known, float least_share)
{
    bool found = false;
    for (int k = 0; k < PROBES; k++) {
        if (probes->shares[k] > least_share && absf(dot(probes->normals[k], known)) < 0.9f) {
            least_share = probes->shares[k];
            *normal = probes->normals[k];
            found = true;
        }
    }
    return found;
}

static Axes axes_from(vec3 x, vec3 z)
{
    return (Axes){x, cross(z, x), z};
}

static Axes choose_axes(const Columns *splats)
{
    const vec3 none = {0};
    const Vectors *positions = &splats->position;
    Probes probes;
    probe(&probes, splats);
    vec3 face = none, second = none;
    if (find_face(&face, &probes, none, 0.15f))
        return axes_from(find_face(&second, &probes, face, 0.08f) ? across(second, face)
                                                                  : best_side(positions, face),
                         face);

    const vec3 mean = vectors_mean(&splats->normal);
    if (length(mean) > 0.6f)
        return axes_from(best_side(positions, normalize(mean)), normalize(mean));

    /* The normals point all ways, as on a wire, so only the positions can gain. */
    const vec3 along = longest_axis(positions, none);
    const vec3 side = best_side(positions, along), other = cross(along, side);
    const vec3 z = absf(dot(side, mean)) > absf(dot(other, mean)) ? side : other;
    return axes_from(along, scale3(z, dot(z, mean) < 0 ? -1.0f : 1.0f));
}

static uint32_t pack_pair(float low, float high)
{
    return ((uint32_t)lrintf(low) & 0xffffu) | (uint32_t)lrintf(high) << 16;
}

/* Each row is the quaternion times one of its own parts; the longest row is the most exact. The
 * decoder normalises, so the greatest part takes the whole range. */
static void set_turn(Cluster *cluster, Axes a)
{
    const float rows[4][4] = {
        {1 + a.x.x - a.y.y - a.z.z, a.x.y + a.y.x, a.x.z + a.z.x, a.y.z - a.z.y},
        {a.x.y + a.y.x, 1 - a.x.x + a.y.y - a.z.z, a.y.z + a.z.y, a.z.x - a.x.z},
        {a.x.z + a.z.x, a.y.z + a.z.y, 1 - a.x.x - a.y.y + a.z.z, a.x.y - a.y.x},
        {a.y.z - a.z.y, a.z.x - a.x.z, a.x.y - a.y.x, 1 + a.x.x + a.y.y + a.z.z},
    };
    int best = 0;
    for (int i = 1; i < 4; i++)
        best = rows[i][i] > rows[best][best] ? i : best;
    const float *q = rows[best], scale = 32760 / q[best];
    cluster->turn_xy = pack_pair(q[0] * scale, q[1] * scale);
    cluster->turn_zw = pack_pair(q[2] * scale, q[3] * scale);
}

static void move_into(Vectors *vectors, Axes axes)
{
    FOR_EACH_ROW (i)
        vectors_set(vectors, i, axes_project(axes, vectors_get(vectors, i)));
}

VECTORISED void orient_cluster(Cluster *cluster, Columns *splats, const Axes *given)
{
    if (splats->one_sided == 0)
        turn_towards(&splats->normal, &splats->normal, common_line(&splats->normal));
    set_turn(cluster, given ? (Axes){normalize(given->x), normalize(given->y), normalize(given->z)}
                            : choose_axes(splats));
    const Axes axes = cluster_axes(*cluster);
    move_into(&splats->position, axes);
    move_into(&splats->normal, axes);
}
