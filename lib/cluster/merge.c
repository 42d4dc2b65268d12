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

/* Sums over a group of splats, each times its weight. They fill one cache line. */
typedef enum Sum {
    SUM_X,
    SUM_Y,
    SUM_Z,
    SUM_WEIGHT,
    SUM_NX,
    SUM_NY,
    SUM_NZ,
    SUM_WIRE,
    SUM_RED,
    SUM_GREEN,
    SUM_BLUE,
    SUM_OPACITY,
    SUM_GLOSS,
    SUM_METAL,
    SUM_GLOW,
    SUM_TWO_SIDED,
    SUMS,
} Sum;

typedef struct Groups {
    int count;
    int of[ROWS];   /* each splat's group */
    Column sign;    /* turns a two-sided splat to face as its group does */
    int seed[ROWS]; /* each group's first splat */
    float sums[ROWS][SUMS] __attribute__((aligned(64)));

    Vectors position, normal;
    Column reach; /* how far from the position its splats' discs go */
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
    int count = 0, cell = 0;
    for (int i = 0; i < in->count; i++) {
        const vec3 normal = vectors_get(&in->normal, i);
        cell = origins[i].rift > level ? count : cell;
        groups->seed[count] = i;

        int group = cell;
        float cosine = 0;
        for (;; group++) {
            const int seed = groups->seed[group];
            cosine = dot(normal, vectors_get(&in->normal, seed));
            if (cosine >= alike
                || (in->shape[i] & in->shape[seed] & SPLAT_TWO_SIDED && -cosine >= alike))
                break;
        }
        groups->of[i] = group;
        groups->sign[i] = copysignf(1, cosine);
        count += group == count;
    }
    groups->count = count;
}

static void add_up(Groups *groups, const Columns *in, const Origin *origins)
{
    memset(groups->sums, 0, (size_t)groups->count * sizeof *groups->sums);
    for (int i = 0; i < in->count; i++) {
        const Material m = {in->colour[i], in->finish[i]};
        const vec3 p = vectors_get(&in->position, i);
        const vec3 n = scale3(vectors_get(&in->normal, i), groups->sign[i]);
        const float terms[SUMS] = {
            p.x,
            p.y,
            p.z,
            1,
            n.x,
            n.y,
            n.z,
            origins[i].is_wire,
            linear_of[m.colour & 255],
            linear_of[m.colour >> 8 & 255],
            linear_of[m.colour >> 16 & 255],
            material_opacity(m),
            material_gloss(m),
            material_metal(m),
            material_glow(m),
            (float)(in->shape[i] & SPLAT_TWO_SIDED),
        };
        float *sums = groups->sums[groups->of[i]];
#pragma omp simd
        for (int j = 0; j < SUMS; j++)
            sums[j] += terms[j] * origins[i].weight;
    }
}

static vec3 sum_vector(const float *sums, Sum first)
{
    return vec3(sums[first], sums[first + 1], sums[first + 2]);
}

static void place(Groups *groups, const Columns *in)
{
    for (int g = 0; g < groups->count; g++) {
        const float *sums = groups->sums[g], share = 1 / sums[SUM_WEIGHT];
        vectors_set(&groups->position, g, scale3(sum_vector(sums, SUM_X), share));
        vectors_set(&groups->normal, g, normalize(scale3(sum_vector(sums, SUM_NX), share)));
        groups->reach[g] = 0;
    }
    for (int i = 0; i < in->count; i++) {
        const int g = groups->of[i];
        const vec3 offset = sub3(vectors_get(&in->position, i), vectors_get(&groups->position, g));
        groups->reach[g] = maxf(groups->reach[g], length(offset) + in->radius[i]);
    }
}

/* Whether the groups of one cell close around something: their normals cancel, as a wall's do
 * too, but point all ways, and outwards, unlike those of a fold in a thin shell. */
static bool enclose_wire(const Groups *groups, int first, int end)
{
    vec3 centre = {0}, net = {0};
    float weight = 0;
    int heaviest = first;
    for (int g = first; g < end; g++) {
        centre = add3(centre, sum_vector(groups->sums[g], SUM_X));
        net = add3(net, sum_vector(groups->sums[g], SUM_NX));
        weight += groups->sums[g][SUM_WEIGHT];
        heaviest = groups->sums[g][SUM_WEIGHT] > groups->sums[heaviest][SUM_WEIGHT] ? g : heaviest;
    }
    centre = scale3(centre, 1 / weight);

    float flat = 0, inward = 0;
    for (int g = first; g < end; g++) {
        const vec3 normal = vectors_get(&groups->normal, g);
        const float cosine = dot(normal, vectors_get(&groups->normal, heaviest));
        const float share = groups->sums[g][SUM_WEIGHT] / weight;
        flat += share * cosine * cosine;
        inward += dot(normal, sub3(vectors_get(&groups->position, g), centre)) < 0 ? share : 0;
    }
    return length(scale3(net, 1 / weight)) < 0.3f && flat < 0.75f && inward < 0.1f;
}

static void find_wires(Groups *groups, const Origin *origins, int level)
{
    for (int first = 0, end = 0; first < groups->count; first = end) {
        for (end = first + 1; end < groups->count && origins[groups->seed[end]].rift <= level;)
            end++;
        if (end - first >= 3 && enclose_wire(groups, first, end))
            for (int g = first; g < end; g++)
                groups->sums[g][SUM_WIRE] = groups->sums[g][SUM_WEIGHT];
    }
}

static Material mean_material(const float *sums)
{
    const float share = 1 / sums[SUM_WEIGHT];
    Material m = material_pack(vec3(0, 0, 0), sums[SUM_OPACITY] * share, sums[SUM_GLOSS] * share,
                               sums[SUM_METAL] * share, sums[SUM_GLOW] * share);
    UNROLL
    for (int i = 0; i < 3; i++)
        m.colour |= (uint32_t)srgb_of_root[quantise(sqrtf(sums[SUM_RED + i] * share), SRGB_STEPS)]
                    << 8 * i;
    return m;
}

static void emit(Patch *out, const Groups *groups, const Columns *in, const Origin *origins,
                 float voxel)
{
    out->count = groups->count;
    for (int g = 0; g < groups->count; g++) {
        const float *sums = groups->sums[g], weight = sums[SUM_WEIGHT];
        const bool is_wire = sums[SUM_WIRE] > weight / 2;
        const float radius =
            minf(groups->reach[g], sqrtf(weight * (is_wire ? WIRE_SPREAD : SPREAD)));
        out->origins[g] = (Origin){weight, origins[groups->seed[g]].rift, is_wire};
        out->splats[g] = (Splat){
            .position = add3(in->origin, scale3(vectors_get(&groups->position, g), voxel)),
            .normal = normal_pack(vectors_get(&groups->normal, g)),
            .material = mean_material(sums),
            .shape = shape_pack(radius * (1 + 0x1p-11f), sums[SUM_TWO_SIDED] > 0),
        };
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
    add_up(&groups, &columns, in->origins);
    place(&groups, &columns);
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
