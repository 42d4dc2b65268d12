/* Coding a splat's fields as differences from their predictions. A `kind` says how good a
 * prediction is likely to be, and goes into the choice of context. */
#pragma once

#include "splat/gauge.h"
#include "splat/rans.h"

/* A leaf's kinds come first, then a parent's. */
enum {
    LEAF_NORMALS = 24,
    NORMAL_KINDS = LEAF_NORMALS + 9,
    LEAF_PLACES = 3,
    PLACE_KINDS = LEAF_PLACES + 6,
    LEAF_RADII = 1,
    RADIUS_KINDS = LEAF_RADII + 24,
    LEAF_MATERIALS = 2,
    MATERIAL_KINDS = LEAF_MATERIALS + 2,
};

/* The first context of each group. */
enum {
    CONTEXT_STEP = 0,
    CONTEXT_FAR_STEP = CONTEXT_STEP + 128,
    CONTEXT_FACE = CONTEXT_FAR_STEP + 3,
    CONTEXT_SKIP = CONTEXT_FACE + 18,
    CONTEXT_NORMAL = CONTEXT_SKIP + 8,
    CONTEXT_PLACE = CONTEXT_NORMAL + (4 + 2) * NORMAL_KINDS,
    CONTEXT_RADIUS = CONTEXT_PLACE + (8 + 3) * 4 * PLACE_KINDS,
    CONTEXT_MATERIAL = CONTEXT_RADIUS + 3 * RADIUS_KINDS,
    CONTEXTS = CONTEXT_MATERIAL + 4 * 7 * MATERIAL_KINDS,

    SPLAT_NOTES = 36, /* at most */
};
_Static_assert(CONTEXTS == 938, "impasto-stream(5) gives each context its number");

/* How many bits a number that is not negative takes, up to `most`. */
static inline int32_t bit_length(int32_t value, int32_t most)
{
    return LESSER(31 - __builtin_clz(2 * (uint32_t)value + 1), most);
}

/* Two or three numbers: as one symbol if they are small, else in the contexts from `far` on. */
static inline Ints code_together(Coder *coder, int count, int32_t context, int32_t far, Ints v)
{
    const int32_t escape = RANS_SYMBOLS - 1, most = count == 2 ? 5 : 2, base = 2 * most + 1;
    const Ints powers = {1, base, count == 2 ? 0 : base * base};
    const int32_t own = ints_bits(ints_abs(v) > most) ? escape : ints_dot(v + most, powers);
    const int32_t symbol = code_symbol(coder, context, own);
    if (symbol != escape)
        return (Ints){symbol % base - most, symbol / base % base - most,
                      count == 2 ? 0 : symbol / base / base - most};
    Ints found = {0};
    for (int a = 0; a < count; a++)
        found[a] = code_signed(coder, far + a, v[a]);
    return found;
}

/* A prediction: the nearest codes, and the SHADES by which it leans from them. */
typedef struct Aim {
    Ints codes, lean, top;
    int32_t context, far_context;
} Aim;

/* The context says along which axes it leans far. */
static inline Aim aim_at(Ints shades, Ints top, int count, int32_t context)
{
    shades = ints_clamp(shades, ints_all(0), top * SHADES);
    const Ints codes = (shades + SHADES / 2) >> SHADE_BITS, lean = shades - codes * SHADES;
    return (Aim){codes, lean, top, context + ints_bits(ints_abs(lean) > SHADES / 4),
                 context + (1 << count)};
}

static inline Aim aim_normal(const Gauge *g, Ints normal, int32_t kind)
{
    return aim_at(gauge_normal_codes(g, normal), g->normal_top, 2, CONTEXT_NORMAL + (4 + 2) * kind);
}

static inline Aim aim_place(const Gauge *g, Ints place, int32_t kind)
{
    const int32_t coarseness = bit_length(ints_sum(g->place_step) >> 11, 3);
    return aim_at(gauge_place_codes(g, place), g->place_top, 3,
                  CONTEXT_PLACE + (8 + 3) * (4 * kind + coarseness));
}

/* Differences count the way that the aim leans. Returns their size. */
static inline int32_t code_aimed(Coder *coder, Ints *codes, int count, Aim aim)
{
    const Ints miss = code_together(coder, count, aim.context, aim.far_context,
                                    ints_flip(*codes - aim.codes, aim.lean));
    *codes = (aim.codes + ints_flip(miss, aim.lean)) & aim.top;
    return ints_sum(ints_abs(miss));
}

/* A field of no width takes no symbol. */
static inline int32_t code_field(Coder *coder, Field field, int32_t context, int32_t code,
                                 int32_t predicted)
{
    const int32_t top = (int32_t)field.mask, half = (top + 1) / 2;
    if (top == 0)
        return 0;
    const int32_t miss = ((code - predicted + half) & top) - half;
    return (predicted + code_signed(coder, context, miss)) & top;
}

static inline void code_radius(Coder *coder, Codes *codes, const Gauge *g, int32_t predicted,
                               int32_t kind)
{
    const Field field = g->decoder.radius;
    const int32_t context = CONTEXT_RADIUS + 3 * kind + bit_length((int32_t)field.mask, 6) / 3;
    codes->radius = code_field(coder, field, context, codes->radius, predicted);
}

/* The first field's context goes by its width, and each other's by how the one before missed. */
static inline void code_material(Coder *coder, Codes *codes, const Gauge *g,
                                 const int32_t *predicted, int32_t kind)
{
    int32_t field = g->material_count == CHANNELS ? 2 : 0;
    int32_t detail = bit_length((int32_t)g->material[0].mask, 6);
    for (uint32_t i = 0; i < g->material_count; i++, field++) {
        const int32_t context = CONTEXT_MATERIAL + 7 * (4 * kind + LESSER(field, 3)) + detail;
        codes->material[i] =
            code_field(coder, g->material[i], context, codes->material[i], predicted[i]);
        const int32_t miss = codes->material[i] - predicted[i];
        detail = miss < 0 ? 3 - bit_length(-miss, 3) : 3 + bit_length(miss, 3);
    }
}
