#include "vq/encode.h"

#include "base/memory.h"
#include "vq/budget.h"
#include "vq/orient.h"

static const uint32_t OPEN_CONE = 255u << 24;

/* A cluster on its way. Its splats are in the axes of its box. */
typedef struct Encoder {
    Cluster header;
    Columns splats;
    Column u, v;
    Vectors position; /* as decoded, about the centre, in voxels */
    Column radius;    /* as decoded */
    WordColumn codes[FIELD_ENTRY + 1];
} Encoder;

/* As the heights and normals of a wall's two faces do. */
static bool lie_at_ends(const float *values, Range range, float tolerance)
{
    Column gaps;
    FOR_EACH_ROW (i)
        gaps[i] = minf(values[i] - range.low, range.high - values[i]);
    return column_max(gaps) < tolerance;
}

static Extents measure(Encoder *e, uint32_t level)
{
    const Columns *s = &e->splats;
    Column gloss;
    FOR_EACH_ROW (i) {
        /* The far pole is at all four corners; the back of a plate needs only one. */
        const vec2 p = octahedron_from(vectors_get(&s->normal, i));
        const bool is_pole = s->normal.z[i] < -0.999999f;
        e->u[i] = is_pole ? 1 : p.x;
        e->v[i] = is_pole ? 1 : p.y;
        gloss[i] = byte_fraction(s->finish[i], 0);
    }
    Extents extents = {
        .positions = vectors_box(&s->position),
        .facing = {column_mean_product(s->normal.x, s->normal.x),
                   column_mean_product(s->normal.y, s->normal.y),
                   column_mean_product(s->normal.z, s->normal.z)},
        .u = column_range(e->u),
        .v = column_range(e->v),
        .mean_radius = column_mean(s->radius),
        .largest_radius = column_max(s->radius),
        .gloss = column_max(gloss),
        .spacing = (float)(UINT64_C(1) << level),
        .is_imported = s->one_sided == 0,
    };
    const Range heights = {extents.positions.min.z, extents.positions.max.z};
    extents.is_either[FIELD_Z] = lie_at_ends(s->position.z, heights, 0.01f * extents.spacing);
    extents.is_either[FIELD_U] = lie_at_ends(e->u, extents.u, 0.002f);
    extents.is_either[FIELD_V] = lie_at_ends(e->v, extents.v, 0.002f);
    return extents;
}

static float top_code(const Encoder *e, uint32_t field)
{
    return (float)(1 << cluster_width(e->header, field)) - 1;
}

/* Returns the step between codes. */
static float encode_field(Encoder *e, uint32_t field, const float *values, Range range)
{
    const float top = top_code(e, field), size = range.high - range.low;
    const float scale = size > 1e-20f ? 1 / size : 0;
    FOR_EACH_ROW (i)
        e->codes[field][i] = quantise((values[i] - range.low) * scale, top);
    return top > 0 ? size / top : 0;
}

static float encode_axis(Encoder *e, uint32_t field, float *decoded, float *values, float low,
                         float high)
{
    const float step = encode_field(e, field, values, (Range){low, high});
    const float middle = top_code(e, field) / 2, centre = (low + high) / 2;
    FOR_EACH_ROW (i) {
        decoded[i] = ((float)(int)e->codes[field][i] - middle) * step;
        values[i] -= centre;
    }
    return step;
}

static void encode_positions(Encoder *e, Box box, float voxel)
{
    Vectors *exact = &e->splats.position;
    const vec3 step = {encode_axis(e, FIELD_X, e->position.x, exact->x, box.min.x, box.max.x),
                       encode_axis(e, FIELD_Y, e->position.y, exact->y, box.min.y, box.max.y),
                       encode_axis(e, FIELD_Z, e->position.z, exact->z, box.min.z, box.max.z)};
    const vec3 middle = axes_apply(cluster_axes(e->header), add3(box.min, box.max));
    e->header.step = scale3(step, voxel);
    e->header.centre = add3(e->splats.origin, scale3(middle, voxel / 2));
}

static uint32_t limit_code(float limit)
{
    return (uint32_t)lrintf(copysignf(sqrtf(minf(absf(limit), 1)), limit) * 127) & 0xff;
}

/* `axis` is 0 for u and 1 for v. */
static void encode_normals(Encoder *e, uint32_t axis, const float *values, Range range)
{
    if (top_code(e, FIELD_U + axis) == 0)
        range.low = range.high = (range.low + range.high) / 2;
    e->header.normals |= (limit_code(range.low) | limit_code(range.high) << 16) << 8 * axis;
    range =
        (Range){cluster_normal_limit(e->header, axis), cluster_normal_limit(e->header, axis + 2)};
    encode_field(e, FIELD_U + axis, values, range);
}

/* Gives each row the least radius that is no less than it needs, and returns their mean square. */
static float try_radii(Encoder *e, const float *needed, uint32_t largest, uint32_t step)
{
    const int top = (int)top_code(e, FIELD_RADIUS);
    const float scale = step ? 1 / (float)(step << 13) : 0;
    FOR_EACH_ROW (i) {
        const int spare = (int)largest - (int)floatBitsToUint(needed[i]);
        const int code = (int)minf((float)GREATER(spare, 0) * scale, (float)top);
        e->codes[FIELD_RADIUS][i] = (uint32_t)code;
        e->radius[i] = uintBitsToFloat(largest - (uint32_t)code * (step << 13));
    }
    return column_mean_product(e->radius, e->radius);
}

/* Each disc grows by as far as it slid. Coarse ones much smaller than their cells stand for wires
 * and specks, whose area matters more than their place, and so grow only a little. */
static void encode_radii(Encoder *e, float spacing, bool keeps_area)
{
    const Columns *s = &e->splats;
    const float slight = spacing > 1 ? 0.35f * spacing : 0;
    Column needed;
    FOR_EACH_ROW (i) {
        const vec3 error = sub3(vectors_get(&e->position, i), vectors_get(&s->position, i));
        const float height = dot(error, vectors_get(&s->normal, i));
        const float slip = sqrtf(absf(dot(error, error) - height * height));
        const float most = s->radius[i] < slight ? s->radius[i] / 4 : FLT_MAX;
        needed[i] = maxf(s->radius[i] + minf(slip, most), 0x1p-14f);
    }
    const Range range = column_range(needed);
    const uint32_t half = float_to_half(range.high * (1 + 0x1p-11f));
    const uint32_t largest = floatBitsToUint(half_to_float(half));
    const uint32_t span = largest - floatBitsToUint(minf(range.low, half_to_float(half)));
    const uint32_t bits = cluster_width(e->header, FIELD_RADIUS);

    /* A few tiny discs should not take the codes from the large ones, whose area matters. */
    uint32_t step = bits ? span >> (13 + bits) : 0;
    float area = try_radii(e, needed, largest, step);
    while (step > 0) {
        const float next = try_radii(e, needed, largest, step * 2 / 3);
        if (next >= area) {
            try_radii(e, needed, largest, step);
            break;
        }
        area = next;
        step = step * 2 / 3;
    }
    const float back = minf(sqrtf(column_mean_product(s->radius, s->radius) / area), 1);
    const float kept = maxf(half_to_float(half) * back, half_to_float(half) / 2);
    e->header.radii = (keeps_area ? float_to_half(kept) : half) | step << 16;
}

static void pack_words(uint32_t *first, uint32_t *last, const Encoder *e, const Decoder *d)
{
    FOR_EACH_ROW (i) {
        first[i] = e->codes[FIELD_X][i] | e->codes[FIELD_Y][i] << d->y.shift
                   | e->codes[FIELD_Z][i] << d->z.shift | e->codes[FIELD_U][i] << d->u.shift;
        last[i] = e->codes[FIELD_V][i] << d->v.shift | e->codes[FIELD_RADIUS][i] << d->radius.shift
                  | e->codes[FIELD_ENTRY][i] << (d->material_shift & 31);
    }
}

static uint32_t cone_about(vec3 axis, const Vectors *normals)
{

    if (dot(axis, axis) < 1e-4f)
        return OPEN_CONE;
    const vec2 p = octahedron_from(axis);
    const Cluster cone = {.cone = quantise(p.x * 0.5f + 0.5f, 4094)
                                  | quantise(p.y * 0.5f + 0.5f, 4094) << 12};
    Column cosines;
    vectors_project(cosines, normals, cluster_cone_axis(cone));
    const float cosine = minf(column_fold(cosines, minf), 1) - 1e-6f;
    return cone.cone
           | (cosine > 0 ? (uint32_t)ceilf(sqrtf(1 - cosine * cosine) * 250) << 24 : OPEN_CONE);
}

/* The narrower of the cones about the normals' mean and about the middle of their box. */
static uint32_t find_cone(const uint32_t *first, const uint32_t *last, const Decoder *d)
{
    Vectors normals;
    const Decoder decoder = *d;
    FOR_EACH_ROW (i)
        vectors_set(&normals, i, decode_normal(decoder, first[i], last[i]));
    const Box box = vectors_box(&normals);
    const uint32_t mean = cone_about(vectors_mean(&normals), &normals);
    const uint32_t middle = cone_about(add3(box.min, box.max), &normals);
    return LESSER(mean, middle);
}

static Box find_bounds(Encoder *e, Axes axes, float voxel)
{
    Column reach;
    Vectors offsets;
    FOR_EACH_ROW (i) {
        reach[i] = length(vectors_get(&e->position, i)) + e->radius[i];
        vectors_set(&offsets, i, axes_apply(axes, vectors_get(&e->position, i)));
    }
    e->header.radius = column_max(reach) * voxel;
    const float r = cluster_largest_radius(e->header);
    const Box box = vectors_box(&offsets);
    return (Box){add3(e->header.centre, scale3(sub3(box.min, vec3(r, r, r)), voxel)),
                 add3(e->header.centre, scale3(add3(box.max, vec3(r, r, r)), voxel))};
}

static void encode_casing(Cluster *root, const Outline *whole)
{
    root->step = outline_halves(whole);
    root->counts |= whole->is_tile ? CLUSTER_TILE : 0;
}

VECTORISED void encode_cluster(Cluster *cluster, uint32_t *words, Box *discs, const Splat *splats,
                               Node node, float voxel, Favours favours)
{
    Encoder e;
    Survey survey;
    Cluster *header = &e.header;
    columns_unpack(&e.splats, splats, node.splat_count, voxel);
    *header = (Cluster){
        .counts = (node.splat_count - 1u) | (uint32_t)node.child_count << 8
                  | (uint32_t)node.level << 12
                  | (e.splats.one_sided < e.splats.count ? CLUSTER_TWO_SIDED : 0),
        .first_child = node.first_child,
    };
    orient_cluster(header, &e.splats, favours.whole ? &favours.whole->casing : NULL);
    palette_survey(&survey, &e.splats);
    const Extents extents = measure(&e, node.level);
    const Budget budget = budget_plan(&extents, &survey, favours.is_wide);
    header->counts |= budget.is_wide ? CLUSTER_WIDE : 0;
    for (uint32_t field = 0; field < FIELD_ENTRY; field++)
        header->widths |= budget.widths[field] << 4 * field;

    encode_positions(&e, extents.positions, voxel);
    encode_normals(&e, 0, e.u, extents.u);
    encode_normals(&e, 1, e.v, extents.v);
    encode_radii(&e, extents.spacing, favours.keeps_area);
    uint32_t *palette = words + node.splat_count * cluster_stride(*header);
    if (budget.by_channels)
        palette_encode_channels(header, e.codes[FIELD_ENTRY], palette, &survey, &e.splats,
                                budget.channel_bits);
    else
        palette_encode_ramp(header, e.codes[FIELD_ENTRY], palette, &survey, &e.splats, budget.ramp);

    const Decoder decoder = cluster_decoder(*header);
    WordColumn first, last;
    pack_words(first, last, &e, &decoder);
    if (budget.is_wide) {
        for (size_t i = 0; i < node.splat_count; i++) {
            words[2 * i] = first[i];
            words[2 * i + 1] = last[i];
        }
    } else {
#pragma omp simd
        for (size_t i = 0; i < node.splat_count; i++)
            words[i] = first[i] | last[i];
    }
    header->cone = cluster_has(*header, CLUSTER_TWO_SIDED)
                       ? OPEN_CONE | (uint32_t)e.splats.one_sided
                       : find_cone(first, last, &decoder);
    *discs = find_bounds(&e, decoder.axes, voxel);
    if (favours.whole)
        encode_casing(header, favours.whole);
    *cluster = *header;
}
