/* Cells cut a wire anywhere, so each group is judged with all those around it. */
#include "cluster/groups.h"

/* In cells: how far around, and the weight below which that holds no whole wall. A two-sided sheet
 * must be far lighter, since nothing tells its own edge from the patch's. */
static const float AROUND = 1.5f, SPARSE = 2, SPARSE_SHEET = 0.4f;

/* Sums by weight over the groups around one, with places about that one's. */
typedef struct Around {
    float weight;
    vec3 place, normal;
    int count;
    int groups[ROWS];
} Around;

static vec3 offset_of(const Groups *groups, int g, vec3 from)
{
    return sub3(trait_vector(groups, TRAIT_X, g), from);
}

/* In most patches, no group faces against the rest. */
static bool has_two_faces(const Groups *groups)
{
    vec3 net = {0};
    for (int g = 0; g < groups->count; g++)
        net = add3(net, trait_vector(groups, TRAIT_NX, g));
    float least = FLT_MAX;
    for (int g = 0; g < groups->count; g++)
        least = minf(least, dot(net, trait_vector(groups, TRAIT_NX, g)));
    return least <= -0.5f * length(net);
}

/* In most, too, the groups fill their cells. */
static bool is_light(const Groups *groups, float cell)
{
    float weight = 0;
    for (int g = 0; g < groups->count; g++)
        weight += groups->traits[TRAIT_WEIGHT][g];
    return weight < SPARSE_SHEET / 2 * cell * cell * (float)groups->count;
}

/* A quick first test: what closes around something has a far side, behind this one. */
static bool has_far_side(const Groups *groups, int own, float reach)
{
    const vec3 from = trait_vector(groups, TRAIT_X, own),
               normal = trait_vector(groups, TRAIT_NX, own);
    int found[LANES] = {0}, any = 0;
    for (int first = 0; first < groups->count; first += LANES) { /* past the count, normals are 0 */
#pragma omp simd
        for (int i = 0; i < LANES; i++) {
            const vec3 offset = offset_of(groups, first + i, from);
            found[i] |= (dot(offset, offset) <= reach * reach)
                        & (dot(offset, normal) < 0.01f * reach)
                        & (dot(normal, trait_vector(groups, TRAIT_NX, first + i)) < -0.3f);
        }
    }
    for (int i = 0; i < LANES; i++)
        any |= found[i];
    return any;
}

static void look_around(Around *around, const Groups *groups, vec3 from, float reach)
{
    Column gaps;
#pragma omp simd
    for (int g = 0; g < groups->count; g++)
        gaps[g] = dot(offset_of(groups, g, from), offset_of(groups, g, from));
    int count = 0;
    for (int g = 0; g < groups->count; g++) {
        around->groups[count] = g;
        count += gaps[g] <= reach * reach;
    }

    around->count = count;
    around->weight = 0;
    around->place = around->normal = vec3(0, 0, 0);
    for (const int *g = around->groups; g < around->groups + count; g++) {
        const float weight = groups->traits[TRAIT_WEIGHT][*g];
        around->weight += weight;
        around->place = add3(around->place, scale3(offset_of(groups, *g, from), weight));
        around->normal = add3(around->normal, scale3(trait_vector(groups, TRAIT_NX, *g), weight));
    }
}

/* The mean distance of their planes from their middle, if they close around something; else 0.
 * Then they point all ways, unlike a wall's, and outwards, unlike those of a fold in a shell. */
static float girth_of(const Around *around, const Groups *groups, vec3 from)
{
    const vec3 middle = add3(from, scale3(around->place, 1 / around->weight));
    Axes moments = {0};
    float girth = 0, inward = 0;
    for (const int *g = around->groups; g < around->groups + around->count; g++) {
        const float share = groups->traits[TRAIT_WEIGHT][*g] / around->weight;
        const vec3 n = normalize(trait_vector(groups, TRAIT_NX, *g));
        const float height = dot(n, offset_of(groups, *g, middle));
        moments =
            (Axes){add3(moments.x, scale3(n, n.x * share)), add3(moments.y, scale3(n, n.y * share)),
                   add3(moments.z, scale3(n, n.z * share))};
        girth += share * height;
        inward += height < 0 ? share : 0;
    }
    /* This is 1 for a wall, a half for a wire, and a third for a ball. */
    const float flatness =
        dot(moments.x, moments.x) + dot(moments.y, moments.y) + dot(moments.z, moments.z);
    return flatness < 0.65f && inward < 0.1f ? maxf(girth, 0) : 0;
}

VECTORISED void groups_find_thin(Groups *groups, float cell)
{
    memset(groups->girth, 0, sizeof groups->girth);
    if (!has_two_faces(groups) && !is_light(groups, cell))
        return;
    for (int g = 0; g < groups->count; g++) {
        const bool is_sheet = groups->traits[TRAIT_TWO_SIDED][g] > 0;
        if (is_sheet ? groups->traits[TRAIT_WEIGHT][g] >= SPARSE_SHEET * cell * cell
                     : !has_far_side(groups, g, AROUND * cell))
            continue;
        const vec3 from = trait_vector(groups, TRAIT_X, g);
        Around around;
        look_around(&around, groups, from, AROUND * cell);
        const bool is_closed = !is_sheet && length(around.normal) < 0.3f * around.weight;
        const float sparse = is_closed ? SPARSE : is_sheet ? SPARSE_SHEET : 0;
        groups->girth[g] = is_closed ? girth_of(&around, groups, from) : 0;
        if (groups->girth[g] > 0 || around.weight < sparse * cell * cell)
            groups->traits[TRAIT_THIN][g] = 1;
    }
}
