#include "march/filter.h"

#include "base/memory.h"

enum { WEIGHT, NORMAL_X, NORMAL_Y, NORMAL_Z, RED, GREEN, BLUE, OPACITY, GLOSS, METAL, GLOW };

Filter filter_make(void)
{
    Filter filter;
    for (int i = 0; i < 256; i++)
        filter.linear[i] = srgb_to_linear((float)i / 255);
    for (int i = 0; i < FILTER_STEPS; i++) {
        const float root = (float)i / (FILTER_STEPS - 1);
        filter.srgb[i] = (uint8_t)quantise(linear_to_srgb(root * root), 255);
    }
    return filter;
}

Blend blend_of(vec3 normal, Material m, const Filter *filter)
{
    return (Blend){{1, normal.x, normal.y, normal.z, filter->linear[m.colour & 255],
                    filter->linear[m.colour >> 8 & 255], filter->linear[m.colour >> 16 & 255],
                    material_opacity(m), material_gloss(m), material_metal(m), material_glow(m)}};
}

float blend_weight(const Blend *blend)
{
    return blend->parts[WEIGHT];
}

vec3 blend_normal(const Blend *blend)
{
    const vec3 sum = vec3(blend->parts[NORMAL_X], blend->parts[NORMAL_Y], blend->parts[NORMAL_Z]);
    return dot(sum, sum) > 1e-12f ? sum : vec3(0, 1, 0);
}

Material blend_material(const Blend *blend, const Filter *filter)
{
    const float *parts = blend->parts, share = 1 / parts[WEIGHT];
    Material material = material_pack(vec3(0, 0, 0), parts[OPACITY] * share, parts[GLOSS] * share,
                                      parts[METAL] * share, parts[GLOW] * share);
    UNROLL
    for (int i = 0; i < 3; i++)
        material.colour |=
            (uint32_t)filter->srgb[quantise(sqrtf(parts[RED + i] * share), FILTER_STEPS - 1)]
            << 8 * i;
    return material;
}

/* A brick's edges along one axis. */
typedef struct Edges {
    uint32_t axis;
    uint64_t crossed, leaving; /* the second are those that begin inside */
    Blend sums[BRICK_SAMPLES]; /* set only where they are crossed */
} Edges;

static uint32_t byte_of(uint32_t sample)
{
    return record_byte(sample & 3, sample >> 2 & 3, sample >> 4);
}

static uint32_t byte_step(uint32_t axis)
{
    return byte_of(brick_stride(axis));
}

/* The mask of the 4 x 4 x 4 samples from `first` on that are inside. */
static uint64_t inside_from(const uint8_t *first)
{
    uint32_t rows[16];
    UNROLL
    for (uint32_t row = 0; row < 16; row++)
        memcpy(&rows[row], first + byte_of(4 * row), BRICK_SIZE);
    return ~bytes_outside(rows);
}

/* A finer crossing goes to the nearest edges that are crossed the same way, by a tent's weights. */
static void share_out(Edges *edges, Spot finer, bool leaves, const Blend *blend)
{
    const uint32_t odd =
        (uint32_t)((finer.x & 1) | (finer.y & 1) << 1 | (finer.z & 1) << 2) & ~(1u << edges->axis);
    uint64_t takers = (uint64_t)1 << (finer.x / 2 + finer.y / 2 * 4 + finer.z / 2 * 16);
    float weight = 1;
    UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        const bool between = odd >> axis & 1;
        takers |= between ? takers << brick_stride(axis) & ~brick_low_face(axis) : 0;
        weight *= between ? 0.5f : 1;
    }
    takers &= edges->crossed & (leaves ? edges->leaving : ~edges->leaving);
    for (; takers; takers &= takers - 1)
        blend_add(&edges->sums[__builtin_ctzll(takers)], blend, weight);
}

static void take_child(Edges edges[3], const uint32_t *child, int corner, const Filter *filter)
{
    uint32_t crossing = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (uint64_t mask = record_mask(child, axis); mask; mask &= mask - 1, crossing++) {
            const int s = __builtin_ctzll(mask);
            const Spot finer = {(s & 3) + (corner & 1) * 4, (s >> 2 & 3) + (corner & 2) * 2,
                                (s >> 4) + (corner & 4)};
            const Blend blend = blend_of(crossing_normal(child[RECORD_CROSSINGS + crossing]),
                                         record_material(child, crossing), filter);
            share_out(&edges[axis], finer, ((const uint8_t *)child)[byte_of((uint32_t)s)] < 128,
                      &blend);
        }
    }
}

/* Writes one word if all are alike. Returns how many it wrote. */
static uint32_t write_varying(uint32_t *out, const uint32_t *words, uint32_t count)
{
    uint32_t differences = 0;
    for (uint32_t i = 0; i < count; i++)
        differences |= (out[i] = words[i]) ^ words[0];
    return differences ? count : 1;
}

/* An edge that no finer crossing reached, as where rounding decides a sign, is left out. */
static void write_crossings(uint32_t *record, const Edges edges[3], const Filter *filter)
{
    uint32_t count = 0, colours[BRICK_EDGES], finishes[BRICK_EDGES];
    uint64_t masks[3] = {0};
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (uint64_t mask = edges[axis].crossed; mask; mask &= mask - 1) {
            const uint32_t sample = (uint32_t)__builtin_ctzll(mask);
            const Blend *sum = &edges[axis].sums[sample];
            if (blend_weight(sum) == 0)
                continue;
            const uint8_t *ends = (const uint8_t *)record + byte_of(sample);
            const float here = brick_distance_unpack(ends[0]);
            const float there = brick_distance_unpack(ends[byte_step(axis)]);
            const Material material = blend_material(sum, filter);
            masks[axis] |= (uint64_t)1 << sample;
            record[RECORD_CROSSINGS + count] =
                crossing_pack(here / (here - there), blend_normal(sum));
            colours[count] = material.colour;
            finishes[count++] = material.finish;
        }
    }
    if (count == 0)
        return;
    memcpy(record + RECORD_MASKS, masks, sizeof masks);
    uint32_t *materials = record + RECORD_CROSSINGS + count;
    const uint32_t colour_count = write_varying(materials, colours, count);
    const uint32_t finish_count = write_varying(materials + colour_count, finishes, count);
    record[RECORD_COUNTS] |= brick_counts_pack(count, colour_count > 1, finish_count > 1);
}

void filter_crossings(uint32_t *record, const uint32_t *const children[8], const Filter *filter)
{
    const uint8_t *samples = (const uint8_t *)record;
    const uint64_t inside = inside_from(samples);
    Edges edges[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        edges[axis].axis = axis;
        edges[axis].leaving = inside;
        edges[axis].crossed = inside ^ inside_from(samples + byte_step(axis));
        for (uint64_t mask = edges[axis].crossed; mask; mask &= mask - 1)
            edges[axis].sums[__builtin_ctzll(mask)] = (Blend){0};
    }
    for (int corner = 0; corner < 8; corner++)
        if (children[corner])
            take_child(edges, children[corner], corner, filter);
    write_crossings(record, edges, filter);
}
