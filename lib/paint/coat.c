#include "paint/coat.h"

#include <float.h>

#include "base/memory.h"
#include "brush/noise.h"
#include "paint/fit.h"
#include "paint/scatter.h"
#include "splat/cut.h"

enum {
    COARSEST_ACROSS = 12, /* layer 0 has about the square of this many strokes */
    MEASURED_SPLATS = 3000,
    MOST_BUNCHES = (1 << STROKE_BITS) / BUNCH_STROKES,
};

/* The dots that strokes are fitted to are at least this many to a spacing, where there are any. */
static const float DOTS_ACROSS = 1.5f;
/* Where a surface is plain, a layer's strokes come in over this much fineness before their own. */
static const float PLAIN_LEAD = 0.55f;
static const float SWEEP = 2.5f; /* in the spacings of layer 0 */

/* From the coarsest level that has enough splats to tell. */
static bool measure_area(double *area, const Model *model, float voxel, Error *err)
{
    Points points = {0};
    for (int level = (int)model->outline.levels - 1; level >= 0; level--)
        if (!cut_model(&points, model, level, err) || points.count >= MEASURED_SPLATS)
            break;
    *area = 0;
    for (size_t i = 0; i < points.count && !err->failed; i++)
        *area += pow((double)shape_radius(points.splats[i].shape) * voxel / SPLAT_RADIUS, 2);
    points_free(&points);
    return !err->failed;
}

bool coat_begin(Coat *coat, const Model *model, const StreamHead *head, Error *err)
{
    coat->voxel = (float)head->voxel;
    coat->layer_limit = coat->layer_count = 0;
    if (model->outline.clusters == 0)
        return true;

    /* A sequence goes by its box, which is the same in every frame. */
    const vec3 size = sub3(head->max, head->min);
    const double box = (double)size.x * size.y + (double)size.y * size.z + (double)size.z * size.x;
    double area = box;
    if (head->first == head->last && !measure_area(&area, model, coat->voxel, err))
        return false;
    coat->spacing = (float)fmax(sqrt(area) / COARSEST_ACROSS, 4 * head->voxel);
    while (coat->layer_limit < LAYERS
           && ldexpf(coat->spacing, -(int)coat->layer_limit) >= coat->voxel)
        coat->layer_limit++;
    return true;
}

/* Small strokes come early where large ones would miss something, as a painter's accents do. */
static Stroke stroke_at(const Coat *coat, const Dots *dots, const Dot *origin, float spacing)
{
    const float layer = (float)coat->layer_count;
    Stroke stroke = {
        .spacing = clampf(origin->radius, spacing, 4 * spacing),
        .seed = scatter_seed(origin, spacing),
        .layer = layer,
    };
    const float detail =
        ramp(0.03f, 0.35f, stroke_fit(&stroke, dots, origin, SWEEP * coat->spacing));
    Random random = {stroke.seed};
    stroke.from = layer - random_between(&random, STROKE_FADE, PLAIN_LEAD)
                  - detail * (STROKE_EARLIEST - PLAIN_LEAD);
    stroke.until = layer + random_between(&random, 0.7f, STROKE_LATEST);
    return stroke;
}

static Bunch bunch_of(const Stroke *strokes, uint32_t count)
{
    Bunch bunch = {.from = FLT_MAX, .until = -FLT_MAX};
    for (const Stroke *s = strokes; s < strokes + count; s++) {
        bunch.centre = add3(bunch.centre, scale3(s->centre, 1 / (float)count));
        bunch.spacing = maxf(bunch.spacing, s->spacing);
        bunch.from = minf(bunch.from, s->from);
        bunch.until = maxf(bunch.until, s->until);
    }
    for (const Stroke *s = strokes; s < strokes + count; s++)
        bunch.radius = maxf(bunch.radius, length(sub3(s->centre, bunch.centre)));
    return bunch;
}

/* Accents go into bunches of their own, since they often show while the rest do not. Strokes past
 * the limit are left out, and the last bunch is filled with ones that never show. */
static bool add_bunches(Coat *coat, const Stroke *strokes, uint32_t count, Error *err)
{
    const uint32_t first = coat->starts[coat->layer_count];
    const uint32_t end = LESSER(first + DIVIDE_UP(count, BUNCH_STROKES), MOST_BUNCHES);
    if (!RESERVE(coat->strokes, coat->stroke_capacity, (size_t)end * BUNCH_STROKES, err)
        || !RESERVE(coat->bunches, coat->bunch_capacity, end, err))
        return false;

    Stroke *out = coat->strokes + (size_t)first * BUNCH_STROKES;
    const uint32_t room = (end - first) * BUNCH_STROKES;
    uint32_t kept = 0;
    for (int plain = 0; plain < 2; plain++)
        for (const Stroke *s = strokes; s < strokes + count && kept < room; s++)
            if ((s->from >= s->layer - PLAIN_LEAD) == plain)
                out[kept++] = *s;
    for (uint32_t i = kept; i < room; i++)
        out[i] = (Stroke){.spacing = coat->spacing};
    for (uint32_t i = 0; i < kept; i += BUNCH_STROKES)
        coat->bunches[first + i / BUNCH_STROKES] =
            bunch_of(out + i, LESSER(kept - i, BUNCH_STROKES));
    coat->starts[++coat->layer_count] = end;
    return true;
}

static bool add_strokes(Coat *coat, const Dots *dots, float spacing, Error *err)
{
    uint32_t *origins = memory_array(dots->count, sizeof *origins, err), count = 0;
    Stroke *strokes = origins && scatter_origins(origins, &count, dots, spacing, err)
                          ? memory_array(count, sizeof *strokes, err)
                          : NULL;
    if (strokes) {
#pragma omp parallel for schedule(dynamic, 256) if (count > 1000)
        for (uint32_t i = 0; i < count; i++)
            strokes[i] = stroke_at(coat, dots, &dots->at[origins[i]], spacing);
        add_bunches(coat, strokes, count, err);
    }
    free(origins);
    free(strokes);
    return !err->failed;
}

uint32_t coat_layers_at(const Coat *coat, float fineness)
{
    return (uint32_t)clampf(ceilf(fineness + STROKE_EARLIEST), 0, (float)coat->layer_limit);
}

bool coat_extend(Coat *coat, const Model *model, float fineness, Error *err)
{
    while (coat->layer_count < coat_layers_at(coat, fineness) && !err->failed) {
        const float spacing = ldexpf(coat->spacing, -(int)coat->layer_count);
        const int level = (int)log2f(maxf(spacing / (DOTS_ACROSS * coat->voxel), 1));
        Dots dots;
        if (dots_of_model(&dots, model, coat->voxel, level, FIT_REACH * spacing, err))
            add_strokes(coat, &dots, spacing, err);
        dots_free(&dots);
    }
    return !err->failed;
}

void coat_free(Coat *coat)
{
    free(coat->strokes);
    free(coat->bunches);
    *coat = (Coat){0};
}
