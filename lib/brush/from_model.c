/* From a model to a sprig. Each lattice measures the distance to the discs of the model's own level
 * of detail that suits it, and swells them just enough that no ray can slip between points. */
#include <float.h>

#include "base/memory.h"
#include "brush/brush.h"
#include "brush/noise.h"
#include "splat/cut.h"

/* Level 0 has at most this many cells along a side, and about this many in all. */
static const float MOST_ACROSS = 160, MOST_CELLS = 400000;

/* In cells. Blended between points, the distance to a plane is at most 0.5 on the plane itself. */
static const float SWELLING = 0.65f;
/* A solid's discs sink this far into it, and all shrink to this share, to make up for that. */
static const float SINKING = 0.4f, SHRINKING = 0.85f;
/* Distances are exact this far from a disc, which takes in every cell that the surface crosses. */
static const float BAND = 2.4f, MARGIN = 1.5f;
static const float WIDEST_DISC = 12;

/* In spacings: the side of a square that covers as much as a sprig, if it is round and if it is
 * flat; and the most that any side may be. */
static const float ROUND_SIDE = 1.2f, FLAT_SIDE = 1.55f, LONGEST_SIDE = 4.5f;

/* One level as it is made. */
typedef struct Draft {
    int size[3];
    vec3 corner; /* in the model */
    float cell;
    float *distances; /* from the discs, in cells */
    float *nearest;   /* the square of that from the middle of the splat that gave each fleck */
    Fleck *flecks;
} Draft;

static size_t count_of(const Draft *draft)
{
    return (size_t)draft->size[0] * (size_t)draft->size[1] * (size_t)draft->size[2];
}

static size_t number_of(const Draft *draft, int x, int y, int z)
{
    return ((size_t)z * (size_t)draft->size[1] + (size_t)y) * (size_t)draft->size[0] + (size_t)x;
}

static Draft draft_about(vec3 middle, vec3 size, float cell)
{
    const vec3 half = vec3(ceilf(size.x / (2 * cell) + MARGIN), ceilf(size.y / (2 * cell) + MARGIN),
                           ceilf(size.z / (2 * cell) + MARGIN));
    return (Draft){{2 * (int)half.x + 1, 2 * (int)half.y + 1, 2 * (int)half.z + 1},
                   sub3(middle, scale3(half, cell)),
                   .cell = cell};
}

/* The points along an axis that lie within `reach` of a place, up to but not including `end`. */
typedef struct Stretch {
    int first, end;
} Stretch;

static Stretch stretch_about(float place, float reach, int count)
{
    return (Stretch){(int)clampf(ceilf(place - reach), 0, (float)count),
                     (int)clampf(place + reach + 1, 0, (float)count)};
}

static void add_disc(Draft *draft, const Splat *splat, float voxel, Stretch slab)
{
    const vec3 centre = scale3(sub3(splat->position, draft->corner), 1 / draft->cell);
    const float radius =
        minf(SHRINKING * shape_radius(splat->shape) * voxel / draft->cell, WIDEST_DISC);
    const Stretch xs = stretch_about(centre.x, radius + BAND, draft->size[0]),
                  ys = stretch_about(centre.y, radius + BAND, draft->size[1]),
                  zs = stretch_about(centre.z, radius + BAND, slab.end);
    const vec3 normal = normal_unpack(splat->normal);
    const bool two_sided = splat->shape & SPLAT_TWO_SIDED;
    const float sinking = two_sided ? 0 : SINKING;
    const uint behind = two_sided ? normal_pack(scale3(normal, -1)) : splat->normal;
    for (int z = GREATER(zs.first, slab.first); z < zs.end; z++) {
        for (int y = ys.first; y < ys.end; y++) {
            for (int x = xs.first; x < xs.end; x++) {
                const size_t i = number_of(draft, x, y, z);
                const vec3 apart = sub3(vec3((float)x, (float)y, (float)z), centre);
                const float square = dot(apart, apart), above = dot(apart, normal);
                const float beside = maxf(sqrtf(maxf(square - above * above, 0)) - radius, 0);
                draft->distances[i] =
                    minf(draft->distances[i], length(vec3(beside, above + sinking, 0)));
                if (square < draft->nearest[i]) {
                    draft->nearest[i] = square;
                    draft->flecks[i] =
                        (Fleck){above < 0 ? behind : splat->normal, .material = splat->material};
                }
            }
        }
    }
}

/* Carries distances beyond the band, from the points that come before each in the direction `way`.
 * Its steps are short by as much as a path of them can be longer than a straight line. */
static void sweep(Draft *draft, int way)
{
    static const float STEPS[] = {0, 0.88f, 1.24f, 1.52f};
    const int *size = draft->size, count = (int)count_of(draft);
    for (int i = way > 0 ? 0 : count - 1; i >= 0 && i < count; i += way) {
        if (draft->distances[i] < BAND)
            continue;
        const int x = i % size[0], y = i / size[0] % size[1], z = i / size[0] / size[1];
        float least = draft->distances[i];
        UNROLL
        for (int k = 0; k < 13; k++) {
            const int dx = way * (k % 3 - 1), dy = way * (k / 3 % 3 - 1), dz = way * (k / 9 - 1);
            if ((uint)(x + dx) < (uint)size[0] && (uint)(y + dy) < (uint)size[1]
                && (uint)(z + dz) < (uint)size[2])
                least = minf(least, draft->distances[number_of(draft, x + dx, y + dy, z + dz)]
                                        + STEPS[dx * dx + dy * dy + dz * dz]);
        }
        draft->distances[i] = maxf(least, BAND);
    }
}

static void measure(Draft *draft, const Points *points, float voxel)
{
    enum { SLAB = 16 };
    for (size_t i = 0; i < count_of(draft); i++)
        draft->distances[i] = draft->nearest[i] = FLT_MAX;
#pragma omp parallel for schedule(dynamic)
    for (int z = 0; z < draft->size[2]; z += SLAB)
        for (const Splat *s = points->splats; s < points->splats + points->count; s++)
            add_disc(draft, s, voxel, (Stretch){z, LESSER(z + SLAB, draft->size[2])});
    sweep(draft, 1);
    sweep(draft, -1);
}

/* The last points along an axis begin no cell, so what they take from the next row is unused. */
static void pack_cells(uint64_t *cells, const Draft *draft)
{
    const size_t count = count_of(draft);
    for (size_t i = 0; i < count; i++)
        cells[i] = quantise((draft->distances[i] - SWELLING + 1) * SPRIG_STEPS / 255, 255);
    for (int axis = 0; axis < 3; axis++) {
        const size_t next = number_of(draft, axis == 0, axis == 1, axis == 2);
        for (size_t i = 0; i + next < count; i++)
            cells[i] |= cells[i + next] << (8 << axis);
    }
}

static int level_for(float cell, float voxel)
{
    return (int)log2f(clampf(cell / voxel, 1, 1e9f));
}

static bool fill(Brush *brush, Draft *drafts, const Model *model, float voxel, Error *err)
{
    Points points = {0};
    float *scratch = memory_array(2 * count_of(drafts), sizeof *scratch, err);
    for (uint level = 0; level < SPRIG_LEVELS && scratch; level++) {
        Draft *draft = &drafts[level];
        if (!cut_model(&points, model, level_for(draft->cell, voxel), err))
            break;
        draft->distances = scratch;
        draft->nearest = scratch + count_of(draft);
        draft->flecks = brush->flecks + brush->lattices[level].first;
        measure(draft, &points, voxel);
        pack_cells(brush->cells + brush->lattices[level].first, draft);
    }
    points_free(&points);
    free(scratch);
    return !err->failed;
}

/* Sets the tone, and returns the area that the model covers from above, in square voxels. */
static float survey(Sprig *sprig, const Points *points)
{
    float cover = 0, total = FLT_MIN;
    for (const Splat *s = points->splats; s < points->splats + points->count; s++) {
        const float side = shape_radius(s->shape) / SPLAT_RADIUS, up = normal_unpack(s->normal).y;
        const float shown = side * side * (1.2f + up);
        sprig->tone = add3(sprig->tone, scale3(material_colour(s->material), shown));
        total += shown;
        cover += side * side * absf(up) * (s->shape & SPLAT_TWO_SIDED ? 1 : 0.5f);
    }
    sprig->tone = scale3(sprig->tone, 1 / total);
    return cover;
}

/* Sizes the sprig, and returns the spacings in a unit of the model. Flat ones overlap as tiles do,
 * and open ones are larger. */
static float handle(Brush *brush, vec3 size, float cover)
{
    const float side = sqrtf(size.x) * sqrtf(size.z), flat = ramp(0.8f, 0.2f, size.y / side);
    const float solid_side = clampf(sqrtf(cover), 0.55f * side, 0.89f * side);
    const float scale = minf(mixf(ROUND_SIDE, FLAT_SIDE, flat) / solid_side,
                             LONGEST_SIDE / maxf(size.x, maxf(size.y, size.z)));
    brush->hand = (Hand){scale * size.x / 2, scale * size.z / 2, .wander = 0.25f,
                         .rise = 0.01f + 0.8f * flat, .broken = 1};
    brush->sprig.height = scale * size.y;
    return scale;
}

float brush_model_overhang(vec3 size)
{
    Brush brush = {0};
    handle(&brush, size, size.x * size.z);
    return brush.sprig.height + 0.6f * brush.hand.reach;
}

bool brush_from_model(Brush *brush, const Model *model, float voxel, Error *err)
{
    if (model->outline.clusters == 0)
        return brush_refuse_blank(err);
    const vec3 middle = scale3(add3(model->outline.min, model->outline.max), 0.5f);
    const vec3 size = add3(sub3(model->outline.max, model->outline.min), vec3(voxel, voxel, voxel));
    const vec3 foot = vec3(middle.x, middle.y - size.y / 2, middle.z);
    const float cell = maxf(maxf(maxf(size.x, maxf(size.y, size.z)) / MOST_ACROSS, 0.6f * voxel),
                            cbrtf(size.x) * cbrtf(size.y) * cbrtf(size.z / MOST_CELLS));
    Points points = {0};
    const bool ok = cut_model(&points, model, level_for(cell, voxel), err);
    const float scale = handle(brush, size, survey(&brush->sprig, &points) * voxel * voxel);
    points_free(&points);
    if (!ok)
        return false;

    Draft drafts[SPRIG_LEVELS];
    brush->sprig.cell = scale * cell;
    for (uint level = 0; level < SPRIG_LEVELS; level++) {
        const Draft draft = drafts[level] = draft_about(middle, size, ldexpf(cell, (int)level));
        brush->lattices[level] =
            (Lattice){scale3(sub3(draft.corner, foot), scale), scale * draft.cell,
                      vec3((float)draft.size[0], (float)draft.size[1], (float)draft.size[2]),
                      brush->sprig.points};
        brush->sprig.points += (uint)count_of(&draft);
    }
    brush->cells = memory_array(brush->sprig.points, sizeof *brush->cells, err);
    brush->flecks = memory_zeroed(brush->sprig.points, sizeof *brush->flecks, err);
    return brush->cells && brush->flecks && fill(brush, drafts, model, voxel, err);
}
