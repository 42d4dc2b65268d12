#include "image/block.h"

#include "base/memory.h"

enum { LEVELS = 4, SEARCH_ROUNDS = 3 };

/* What the search tries on an end: a step of each channel, and of all three together. */
static const vec3 NUDGES[] = {{1, 1, 1}, {1, 0, 0}, {0, 0.5f, 0}, {0, 0, 1}};

static uint16_t end_pack(vec3 end)
{
    return (uint16_t)(quantise(end.x / 31, 31) << 11 | quantise(end.y / 31.5f, 63) << 5
                      | quantise(end.z / 31, 31));
}

static vec3 end_unpack(uint16_t end)
{
    return vec3((float)(end >> 11), (float)bits_of(end, 5, 6) / 2, (float)bits_of(end, 0, 5));
}

static void palette_of(vec3 palette[LEVELS], const uint16_t ends[2])
{
    const vec3 first = palette[0] = end_unpack(ends[0]), second = palette[1] = end_unpack(ends[1]);
    const vec3 span = sub3(second, first);
    const bool four = ends[0] > ends[1];
    palette[2] = add3(first, scale3(span, four ? 1.0f / 3 : 0.5f));
    palette[3] = four ? add3(first, scale3(span, 2.0f / 3)) : vec3(0, 0, 0);
}

/* Orders the ends for four levels, chooses the indices, and returns the error. */
static float complete(Bc1 *code, const Block *block)
{
    *code = (Bc1){{GREATER(code->ends[0], code->ends[1]), LESSER(code->ends[0], code->ends[1])}, 0};
    vec3 palette[LEVELS];
    palette_of(palette, code->ends);
    const uint32_t levels = code->ends[0] > code->ends[1] ? LEVELS : 1;
    float sum = 0;
    for (uint32_t i = 0; i < BLOCK_TEXELS; i++) {
        float least = INFINITY;
        uint32_t best = 0;
        for (uint32_t level = 0; level < levels; level++) {
            const float error = block_error(sub3(palette[level], block->texels[i]));
            best = error < least ? level : best;
            least = minf(error, least);
        }
        code->indices |= best << 2 * i;
        sum += block->used >> i & 1 ? least : 0;
    }
    return sum;
}

static bool improve(Bc1 *best, float *least, const Block *block)
{
    const float before = *least;
    for (size_t i = 0; i < 4 * COUNT_OF(NUDGES); i++) {
        Bc1 trial = *best;
        uint16_t *end = &trial.ends[i & 1];
        *end = end_pack(add3(end_unpack(*end), scale3(NUDGES[i / 4], i & 2 ? -1 : 1)));
        const float error = complete(&trial, block);
        *best = error < *least ? trial : *best;
        *least = minf(error, *least);
    }
    return *least < before;
}

/* Moves all three channels alike, so that rounding keeps their differences. */
static vec3 on_red_step(vec3 end)
{
    const float step = roundf(end.x) - end.x;
    return add3(end, vec3(step, step, step));
}

Bc1 bc1_encode(const Block *block)
{
    vec3 ends[2];
    block_ends(ends, block, block->used, LEVELS);
    Bc1 best = {{end_pack(on_red_step(ends[0])), end_pack(on_red_step(ends[1]))}, 0};
    float least = complete(&best, block);
    for (int round = 0; round < SEARCH_ROUNDS && least > 0 && improve(&best, &least, block);)
        round++;
    return best;
}

void bc1_decode(Block *out, Bc1 code)
{
    vec3 palette[LEVELS];
    palette_of(palette, code.ends);
    for (uint32_t i = 0; i < BLOCK_TEXELS; i++)
        out->texels[i] = palette[bits_of(code.indices, 2 * i, 2)];
}
