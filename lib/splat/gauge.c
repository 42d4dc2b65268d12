#include "splat/gauge.h"

#include "base/simd.h"

/* Rounded down, and held to a range; NaN is `low`. */
static int32_t whole(double value, int32_t low, int32_t high)
{
    return value >= low ? (int32_t)floor(value < high ? value : high) : low;
}

static void set_axes(Gauge *g, const Cluster *c)
{
    const int64_t x = (int16_t)c->turn_xy, y = (int16_t)(c->turn_xy >> 16);
    const int64_t z = (int16_t)c->turn_zw, w = (int16_t)(c->turn_zw >> 16);
    const int64_t norm = GREATER(x * x + y * y + z * z + w * w, 1);
    const int64_t terms[3][3] = {{-y * y - z * z, x * y + z * w, x * z - y * w},
                                 {x * y - z * w, -x * x - z * z, y * z + x * w},
                                 {x * z + y * w, y * z - x * w, -x * x - y * y}};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            g->axes[i][j] = g->inverse[j][i] =
                (i == j ? UNIT : 0) + (int32_t)(terms[i][j] * 2 * UNIT / norm);
}

static void set_places(Gauge *g, const Cluster *c, const Cluster *host, const Lattice *lattice)
{
    const double spacing = (double)(UINT64_C(1) << cluster_level(*host));
    const double corner[3] = {lattice->corner.x, lattice->corner.y, lattice->corner.z};
    const double centre[3] = {c->centre.x, c->centre.y, c->centre.z};
    const double host_centre[3] = {host->centre.x, host->centre.y, host->centre.z};
    const double step[3] = {c->step.x, c->step.y, c->step.z};
    for (uint32_t a = 0; a < 3; a++) {
        /* A leaf's cells are the voxels themselves. */
        const double start = cluster_level(*host) ? corner[a] : ceil(corner[a]);
        const double origin = floor((host_centre[a] / lattice->voxel - start) / spacing / 2);
        const double place = (centre[a] / lattice->voxel - start) / spacing / 2 - origin;
        const int32_t top = (1 << cluster_width(*c, FIELD_X + a)) - 1;
        g->centre[a] = whole(place * 2 * CELL, -REACH, REACH);
        g->place_top[a] = top;
        g->place_step[a] =
            whole(step[a] / lattice->voxel / spacing * 64 * CELL, 0, 128 * REACH / GREATER(top, 1));
    }
}

static int32_t normal_limit(const Cluster *c, uint32_t index)
{
    const int32_t root = (int32_t)signed_bits_of(c->normals, 8 * index, 8);
    return root * abs(root);
}

static void set_materials(Gauge *g, const Cluster *c)
{
    const bool apart = cluster_has(*c, CLUSTER_CHANNELS);
    const uint32_t widths =
        apart ? g->words[cluster_word_count(*c) - 1] : c->widths >> 4 * FIELD_ENTRY;
    g->material_count = apart ? CHANNELS : 2;
    for (uint32_t i = 0, shift = g->decoder.material_shift; i < g->material_count; i++) {
        g->material[i] = field_at(shift, bits_of(widths, 4 * i, 4));
        shift += bits_of(widths, 4 * i, 4);
    }
    g->colours = g->words + g->count * g->decoder.stride;
    g->colour_count = (int32_t)cluster_palette_size(*c);
}

void gauge_cluster(Gauge *g, const Cluster *c, const Cluster *host, const Model *model,
                   const Lattice *lattice)
{
    *g = (Gauge){
        .decoder = cluster_decoder(*c),
        .count = cluster_splat_count(*c),
        .one_sided = cluster_one_sided_count(*c),
        .words = model->words + c->words,
        .radius_shift = (CELL_BITS - (int32_t)cluster_level(*host)) * (1 << 23),
        .normal_least = {normal_limit(c, 0), normal_limit(c, 1)},
    };
    const Decoder *d = &g->decoder;
    g->place_shift = (Ints){0, (int32_t)d->y.shift, (int32_t)d->z.shift};
    g->normal_shift = (Ints){(int32_t)d->u.shift, (int32_t)d->v.shift};
    g->normal_top = (Ints){(int32_t)d->u.mask, (int32_t)d->v.mask};
    g->normal_step = ints_divide(
        ((Ints){normal_limit(c, 2), normal_limit(c, 3)} - g->normal_least) * 256, g->normal_top);
    set_axes(g, c);
    set_places(g, c, host, lattice);
    set_materials(g, c);
}

/* The step, of `top`, that is nearest to the share `part` / `all`. */
static int32_t nearest_step(int64_t part, int64_t all, uint32_t top)
{
    const int64_t step = all ? (2 * part * top + all) / (2 * all) : 0;
    return (int32_t)LESSER(GREATER(step, 0), top);
}

VECTORISED void gauge_colour_codes(int32_t *material, const Gauge *g, Ints colour)
{
    if (g->material_count == CHANNELS) {
        const Ints from = gauge_entry(g, 0), span = gauge_entry(g, 1) - from;
        for (int c = 0; c < 3; c++)
            material[c] = nearest_step(colour[c] - from[c], span[c], g->material[c].mask);
        return;
    }
    const int32_t last = LESSER((int32_t)g->material[0].mask, g->colour_count - 1);
    for (int32_t entry = 0, least = INT32_MAX; entry <= last; entry++) {
        int32_t codes[CHANNELS] = {entry};
        if (g->material[1].mask) {
            const Ints from = gauge_entry(g, entry), span = gauge_entry(g, entry + 1) - from;
            codes[1] = nearest_step(ints_dot(colour - from, span), ints_dot(span, span),
                                    g->material[1].mask);
        }
        const Ints error = gauge_colour(g, codes) - colour;
        const int32_t cost = ints_dot(error, error);
        material[0] = cost < least ? entry : material[0];
        material[1] = cost < least ? codes[1] : material[1];
        least = LESSER(cost, least);
    }
}
