#include "cluster/merge.h"

#include <pthread.h>

#include "base/memory.h"
#include "cluster/groups.h"

/* Splats merge if their normals lie within this cosine of the first one's. The faces of a box stay
 * apart, as do the sides of a wall, and a wire keeps three or four. */
static const float ALIKE = 0.55f;

/* A disc's squared radius is at most this many times its weight. That lets a sliver of a cell reach
 * as far as the neighbours' discs leave open, but keeps two stray points from becoming a blob. */
static const float SPREAD = 16;

/* In girths: where a thin thing is nearly as wide as a cell, discs of this radius keep it solid.
 * A curved group needs less, by the square of its mean normal. */
static const float THIN_RADIUS = 1.2f;

/* Discs whose squared radii are this many times their weights show about as much as the wire or
 * leaf that they stand for. */
static const float THIN_SPREAD = 0.3f;

/* The weight of a square voxel of surface. */
static const float WEIGHT_OF_AREA = SPLAT_RADIUS * SPLAT_RADIUS;

enum { SRGB_STEPS = 2048 };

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

static void list_traits(Column *traits, const Columns *in, const Origin *origins,
                        const float *signs)
{
    for (int i = 0; i < ROWS; i++) {
        traits[TRAIT_THIN][i] = i < in->count ? origins[i].is_thin : 0;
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

static void emit(Patch *out, const Groups *groups, const Columns *in, const Origin *origins,
                 float voxel)
{
    const Column *traits = groups->traits;
    WordColumn normals, shapes, colours, finishes, roots[3];
    for (int first = 0; first < groups->count; first += LANES) {
#pragma omp simd
        for (int g = first; g < first + LANES; g++) {
            const float spread = traits[TRAIT_THIN][g] > 0.5f ? THIN_SPREAD : SPREAD;
            const vec3 normal = trait_vector(groups, TRAIT_NX, g);
            const float most = maxf(sqrtf(traits[TRAIT_WEIGHT][g] * spread),
                                    groups->girth[g] * THIN_RADIUS * dot(normal, normal));
            const float radius = minf(groups->reach[g], most);
            const Material m =
                material_pack(vec3(0, 0, 0), traits[TRAIT_OPACITY][g], traits[TRAIT_GLOSS][g],
                              traits[TRAIT_METAL][g], traits[TRAIT_GLOW][g]);
            normals[g] = normal_pack(normal);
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
                                   traits[TRAIT_THIN][g] > 0.5f};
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
    groups_find_thin(&groups, ldexpf(1, level));
    emit(out, &groups, &columns, in->origins, voxel);
}

void patch_merge(Patch *out, const Patch *in, int level, float voxel)
{
    merge(out, in, level, ALIKE, voxel);
}

/* A convex thing shows a quarter of its area, on average. */
void patch_collapse(Patch *out, const Patch *in, float voxel)
{
    merge(out, in, CLUSTER_LEVELS, -2, voxel);
    const float radius = sqrtf(out->origins[0].weight / (WEIGHT_OF_AREA * 4 * PI));
    out->splats[0].shape = shape_pack(maxf(radius, 0x1p-24f), true);
    out->origins[0].is_thin = true;
}
