/* A cluster's splats in whole numbers, so that every machine predicts them alike: from codes to
 * places and normals along the model's axes, and back. */
#pragma once

#include "base/affine.h"
#include "splat/ints.h"
#include "splat/model.h"

enum {
    CELL_BITS = 8,
    CELL = 1 << CELL_BITS, /* the length of one spacing */
    REACH = 1 << 15,       /* offsets are held within this, so that no product overflows */
    OCTAHEDRON = 127 * 127,
    SHADE_BITS = 4,
    SHADES = 1 << SHADE_BITS, /* a predicted code is counted in these parts */
};

/* The cells that the levels were filtered in. */
typedef struct Lattice {
    Point corner; /* in voxels */
    double voxel;
} Lattice;

/* The fields of one splat. */
typedef struct Codes {
    Ints place, normal;
    int32_t radius;
    int32_t material[CHANNELS]; /* the entry and the fraction, or a fraction for each channel */
} Codes;

typedef struct Gauge {
    Decoder decoder;
    Field material[CHANNELS];
    uint32_t count, one_sided, material_count;
    uint32_t *words; /* its own */
    const uint32_t *colours;
    int32_t colour_count;

    Ints place_shift, normal_shift;
    Ints centre;
    Ints axes[3], inverse[3];
    Ints place_top, place_step;                 /* the step is in 64ths */
    Ints normal_top, normal_least, normal_step; /* the step is in 256ths */
    int32_t radius_shift;                       /* from the bits of voxels to those of lengths */
} Gauge;

/* Lengths are those of the level of `host`, from a corner of one of its cells; `host` is `cluster`
 * or its parent. The cluster's palette must be in place. */
void gauge_cluster(Gauge *gauge, const Cluster *cluster, const Cluster *host, const Model *model,
                   const Lattice *lattice);

static inline void codes_load(Codes *codes, const Gauge *g, uint32_t splat)
{
    const Decoder *d = &g->decoder;
    const int32_t first = (int32_t)g->words[splat * d->stride];
    const uint32_t last = g->words[(splat + 1) * d->stride - 1];
    codes->place = ints_all(first) >> g->place_shift & g->place_top;
    codes->normal = (Ints){first, (int32_t)last} >> g->normal_shift & g->normal_top;
    codes->radius = (int32_t)field_code(d->radius, last);
    codes->material[0] = (int32_t)field_code(g->material[0], last);
    codes->material[1] = (int32_t)field_code(g->material[1], last);
    for (uint32_t i = 2; i < g->material_count; i++)
        codes->material[i] = (int32_t)field_code(g->material[i], last);
}

static inline void codes_store(const Gauge *g, uint32_t splat, const Codes *codes)
{
    const Decoder *d = &g->decoder;
    const uint32_t first = (uint32_t)codes->place[0] | (uint32_t)codes->place[1] << d->y.shift
                           | (uint32_t)codes->place[2] << d->z.shift
                           | (uint32_t)codes->normal[0] << d->u.shift;
    uint32_t last =
        (uint32_t)codes->normal[1] << d->v.shift | (uint32_t)codes->radius << d->radius.shift;
    for (uint32_t i = 0; i < g->material_count; i++)
        last |= (uint32_t)codes->material[i] << g->material[i].shift;
    g->words[splat * d->stride] = first;
    g->words[(splat + 1) * d->stride - 1] = d->stride == 1 ? first | last : last;
}

static inline Ints gauge_place(const Gauge *g, Ints codes)
{
    return g->centre + ints_turn(g->axes, (2 * codes - g->place_top) * g->place_step >> 7);
}

/* The reverse, in SHADES. */
static inline Ints gauge_place_codes(const Gauge *g, Ints place)
{
    const Ints offset = ints_turn(g->inverse, ints_hold(place - g->centre, REACH));
    return ints_divide(offset * 64 * SHADES, g->place_step) + g->place_top * (SHADES / 2);
}

/* Between the octahedron's lower half and the corners of its square, either way. */
static inline Ints octahedron_fold(Ints p, int32_t z)
{
    const int32_t fold = GREATER(-z, 0);
    return ints_flip((Ints){fold, fold}, p);
}

static inline Ints gauge_normal(const Gauge *g, Ints codes)
{
    Ints p = g->normal_least + (codes * g->normal_step >> 8);
    const int32_t z = OCTAHEDRON - ints_sum(ints_abs(p));
    p -= octahedron_fold(p, z);
    p[2] = z;
    return ints_divide(ints_turn(g->axes, p) * UNIT, ints_all(ints_length(p)));
}

/* The reverse, in SHADES. Each part of `normal` is at most REACH in size. */
static inline Ints gauge_normal_codes(const Gauge *g, Ints normal)
{
    const Ints n = ints_turn(g->inverse, normal);
    Ints p = ints_divide(n * OCTAHEDRON, ints_all(ints_sum(ints_abs(n))));
    p += octahedron_fold(p, p[2]);
    return ints_divide((p - g->normal_least) * 256 * SHADES, g->normal_step);
}

static inline int32_t gauge_radius(const Gauge *g, int32_t code)
{
    const uint32_t bits = g->decoder.radius_largest - g->decoder.radius_step * (uint32_t)code;
    return (int32_t)minf(uintBitsToFloat(bits + (uint32_t)g->radius_shift), REACH);
}

/* The reverse, in SHADES. */
static inline int32_t gauge_radius_code(const Gauge *g, int32_t radius)
{
    const int64_t drop =
        (int64_t)g->decoder.radius_largest + g->radius_shift - floatBitsToUint((float)radius);
    return (int32_t)(drop * SHADES / GREATER(g->decoder.radius_step, 8192));
}

static inline Ints gauge_entry(const Gauge *g, int32_t entry)
{
    const uint32_t word = g->colours[LESSER(entry, g->colour_count - 1)];
    return ints_all((int32_t)word) >> (Ints){0, 8, 16} & 255;
}

/* Red, green and blue. */
static inline Ints gauge_colour(const Gauge *g, const int32_t *material)
{
    const bool apart = g->material_count == CHANNELS;
    const Field *f = g->material;
    const int32_t entry = apart ? 0 : material[0];
    if (!apart && material[1] == 0)
        return gauge_entry(g, entry);
    const Ints fraction =
        apart ? (Ints){material[0], material[1], material[2]} : ints_all(material[1]);
    const Ints top = apart ? (Ints){(int32_t)f[0].mask, (int32_t)f[1].mask, (int32_t)f[2].mask}
                           : ints_all((int32_t)f[1].mask);
    const Ints from = gauge_entry(g, entry);
    return from + ints_divide((gauge_entry(g, entry + 1) - from) * fraction, top);
}

/* The reverse: sets the codes that bear on colour. */
void gauge_colour_codes(int32_t *material, const Gauge *gauge, Ints colour);
