#include "cluster/merge.h"

#include <pthread.h>

#include "base/memory.h"
#include "splat/columns.h"

/* Splats merge if their normals lie within this cosine of the first one's. The faces of a box stay
 * apart, as do the sides of a wall, and a wire keeps three or four. */
static const float ALIKE = 0.55f;

/* A disc's squared radius is at most this many times its weight. The first lets a sliver of a
 * cell reach as far as the neighbours' discs leave open, but keeps two stray points from becoming
 * a blob. The second gives a wire's discs, which overlap, about the wire's own area. */
static const float SPREAD = 16, WIRE_SPREAD = 0.35f;

enum { SRGB_STEPS = 2048 };

/* What a group of splats has the mean of, by weight. */
typedef enum Trait {
    TRAIT_X,
    TRAIT_Y,
    TRAIT_Z,
    TRAIT_NX,
    TRAIT_NY,
    TRAIT_NZ,
    TRAIT_RED,
    TRAIT_GREEN,
    TRAIT_BLUE,
    TRAIT_OPACITY,
    TRAIT_GLOSS,
    TRAIT_METAL,
    TRAIT_GLOW,
    TRAIT_WIRE,
    TRAIT_TWO_SIDED,
    TRAIT_WEIGHT, /* the total, not a mean */
    TRAITS,
} Trait;

typedef struct Groups {
    int count;
    int of[ROWS];   /* each splat's group */
    Column sign;    /* turns a two-sided splat to face as its group does */
    int seed[ROWS]; /* each group's first splat */
    Column traits[TRAITS];
    Column reach; /* how far from its position its splats' discs go */
} Groups;

static float linear_of[256];
static uint8_t srgb_of_root[SRGB_STEPS + 1]; /* fine enough to give back every byte exactly */

static void make_tables(void)
{
    for (int i = 0; i < 256; i++)
        linear_of[i] = srgb_to_linear((float)i / 255);
    for (int i = 0; i <= SRGB_STEPS; i++)
        srgb_of_root[i] =
            (uint8_t)quantise(linear_to_srgb((float)(i * i) / (SRGB_STEPS * SRGB_STEPS)), 255);
}

/* Puts each splat into the first group of its cell that faces alike. */
static void assign(Groups *groups, const Columns *in, const Origin *origins, int level, float alike)
{
    FOR_EACH_ROW (i)
        groups->sign[i] = 1;
    int count = 0, cell = 0;
    for (int i = 0; i < in->count; i++) {
        const vec3 normal = vectors_get(&in->normal, i);
        cell = origins[i].rift > level ? count : cell;
        groups->seed[count] = i;

        int group = cell;
        for (; group < count; group++) {
            const int seed = groups->seed[group];
            const float cosine = dot(normal, vectors_get(&in->normal, seed));
            if (cosine >= alike
                || (in->shape[i] & in->shape[seed] & SPLAT_TWO_SIDED && -cosine >= alike)) {
                groups->sign[i] = copysignf(1, cosine);
                break;
            }
        }
        groups->of[i] = group;
        count += group == count;
    }
    groups->count = count;
}

static vec3 trait_vector(const Groups *groups, Trait first, int g)
{
    return vec3(groups->traits[first][g], groups->traits[first + 1][g],
                groups->traits[first + 2][g]);
}

static void list_traits(Column *traits, const Columns *in, const Origin *origins,
                        const float *signs)
{
    for (int i = 0; i < ROWS; i++) {
        traits[TRAIT_WIRE][i] = i < in->count ? origins[i].is_wire : 0;
        UNROLL
        for (int c = 0; c < 3; c++)
            traits[TRAIT_RED + c][i] = linear_of[in->colour[i] >> 8 * c & 255];
    }
    FOR_EACH_ROW (i) {
        const Material m = {in->colour[i], in->finish[i]};
        traits[TRAIT_X][i] = in->position.x[i];
        traits[TRAIT_Y][i] = in->position.y[i];
        traits[TRAIT_Z][i] = in->position.z[i];
        traits[TRAIT_NX][i] = in->normal.x[i] * signs[i];
        traits[TRAIT_NY][i] = in->normal.y[i] * signs[i];
        traits[TRAIT_NZ][i] = in->normal.z[i] * signs[i];
        traits[TRAIT_OPACITY][i] = material_opacity(m);
        traits[TRAIT_GLOSS][i] = material_gloss(m);
        traits[TRAIT_METAL][i] = material_metal(m);
        traits[TRAIT_GLOW][i] = material_glow(m);
        traits[TRAIT_TWO_SIDED][i] = (float)(int)(in->shape[i] / SPLAT_TWO_SIDED);
        traits[TRAIT_WEIGHT][i] = 1;
    }
}

/* Replaces the traits of the splats with those of their groups. The sums are made in rows, where
 * adding a splat is one vector operation. */
static void average(Groups *groups, const Origin *origins, int count)
{
    _Alignas(64) float terms[ROWS][TRAITS], sums[ROWS][TRAITS];
    for (int i = 0; i < ROWS; i++) {
        UNROLL
        for (int t = 0; t < TRAITS; t++)
            terms[i][t] = groups->traits[t][i];
    }
    memset(sums, 0, (size_t)DIVIDE_UP(groups->count, LANES) * LANES * sizeof *sums);
    for (int i = 0; i < count; i++) {
        float *sum = sums[groups->of[i]];
#pragma omp simd
        for (int t = 0; t < TRAITS; t++)
            sum[t] += terms[i][t] * origins[i].weight;
    }
    for (int first = 0; first < groups->count; first += LANES) {
#pragma omp simd
        for (int g = first; g < first + LANES; g++) {
            const float share = 1 / maxf(sums[g][TRAIT_WEIGHT], FLT_MIN);
            UNROLL
            for (int t = 0; t < TRAITS; t++)
                groups->traits[t][g] = sums[g][t] * (t == TRAIT_WEIGHT ? 1 : share);
        }
    }
}

static void measure_reach(Groups *groups, const Columns *in)
{
    Column reach;
#pragma omp simd
    for (int i = 0; i < in->count; i++)
        reach[i] = length(sub3(vectors_get(&in->position, i),
                               trait_vector(groups, TRAIT_X, groups->of[i])))
                   + in->radius[i];
    memset(groups->reach, 0, sizeof groups->reach);
    for (int i = 0; i < in->count; i++)
        groups->reach[groups->of[i]] = maxf(groups->reach[groups->of[i]], reach[i]);
}

/* Whether the groups of one cell close around something: their normals cancel, as a wall's do
 * too, but point all ways, and outwards, unlike those of a fold in a thin shell. */
static bool enclose_wire(const Groups *groups, int first, int end)
{
    const float *weights = groups->traits[TRAIT_WEIGHT];
    vec3 centre = {0}, net = {0};
    float weight = 0;
    int heaviest = first;
    for (int g = first; g < end; g++) {
        centre = add3(centre, scale3(trait_vector(groups, TRAIT_X, g), weights[g]));
        net = add3(net, scale3(trait_vector(groups, TRAIT_NX, g), weights[g]));
        weight += weights[g];
        heaviest = weights[g] > weights[heaviest] ? g : heaviest;
    }
    if (length(scale3(net, 1 / weight)) > 0.3f)
        return false;

    const vec3 axis = normalize(trait_vector(groups, TRAIT_NX, heaviest));
    float flat = 0, inward = 0;
    for (int g = first; g < end; g++) {
        const vec3 normal = normalize(trait_vector(groups, TRAIT_NX, g));
        const vec3 offset = sub3(trait_vector(groups, TRAIT_X, g), scale3(centre, 1 / weight));
        flat += weights[g] * dot(normal, axis) * dot(normal, axis);
        inward += dot(normal, offset) < 0 ? weights[g] : 0;
    }
    return flat < 0.75f * weight && inward < 0.1f * weight;
}

static void find_wires(Groups *groups, const Origin *origins, int level)
{
    for (int first = 0, end = 0; first < groups->count; first = end) {
        for (end = first + 1; end < groups->count && origins[groups->seed[end]].rift <= level;)
            end++;
        if (end - first >= 3 && enclose_wire(groups, first, end))
            for (int g = first; g < end; g++)
                groups->traits[TRAIT_WIRE][g] = 1;
    }
}

static void emit(Patch *out, const Groups *groups, const Columns *in, const Origin *origins,
                 float voxel)
{
    const Column *traits = groups->traits;
    WordColumn normals, shapes, colours, finishes, roots[3];
    for (int first = 0; first < groups->count; first += LANES) {
#pragma omp simd
        for (int g = first; g < first + LANES; g++) {
            const float spread = traits[TRAIT_WIRE][g] > 0.5f ? WIRE_SPREAD : SPREAD;
            const float radius = minf(groups->reach[g], sqrtf(traits[TRAIT_WEIGHT][g] * spread));
            const Material m =
                material_pack(vec3(0, 0, 0), traits[TRAIT_OPACITY][g], traits[TRAIT_GLOSS][g],
                              traits[TRAIT_METAL][g], traits[TRAIT_GLOW][g]);
            normals[g] = normal_pack(trait_vector(groups, TRAIT_NX, g));
            shapes[g] = shape_pack(radius * (1 + 0x1p-11f), traits[TRAIT_TWO_SIDED][g] > 0);
            colours[g] = m.colour;
            finishes[g] = m.finish;
            UNROLL
            for (int c = 0; c < 3; c++)
                roots[c][g] = quantise(sqrtf(traits[TRAIT_RED + c][g]), SRGB_STEPS);
        }
    }

    out->count = groups->count;
    for (int g = 0; g < groups->count; g++) {
        UNROLL
        for (int c = 0; c < 3; c++)
            colours[g] |= (uint32_t)srgb_of_root[roots[c][g]] << 8 * c;
        out->origins[g] = (Origin){traits[TRAIT_WEIGHT][g], origins[groups->seed[g]].rift,
                                   traits[TRAIT_WIRE][g] > 0.5f};
        out->splats[g] = (Splat){add3(in->origin, scale3(trait_vector(groups, TRAIT_X, g), voxel)),
                                 normals[g],
                                 {colours[g], finishes[g]},
                                 shapes[g]};
    }
}

VECTORISED static void merge(Patch *out, const Patch *in, int level, float alike, float voxel)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_tables);

    Columns columns;
    Groups groups;
    columns_unpack(&columns, in->splats, in->count, voxel);
    assign(&groups, &columns, in->origins, level, alike);
    list_traits(groups.traits, &columns, in->origins, groups.sign);
    average(&groups, in->origins, in->count);
    measure_reach(&groups, &columns);
    find_wires(&groups, in->origins, level);
    emit(out, &groups, &columns, in->origins, voxel);
}

void patch_merge(Patch *out, const Patch *in, int level, float voxel)
{
    merge(out, in, level, ALIKE, voxel);
}

void patch_collapse(Patch *out, const Patch *in, float voxel)
{
    merge(out, in, CLUSTER_LEVELS, -2, voxel);
    out->splats[0].shape |= SPLAT_TWO_SIDED;
}
