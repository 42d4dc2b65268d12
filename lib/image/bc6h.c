/* BC6H blends the bits of half floats as if they were whole numbers, so its errors are about
 * relative. The encoder works on those bits throughout. */
#include "image/block.h"

#include "base/memory.h"

enum { PARTITIONS = 32, PARTITION_BITS = 5, ENDS = 4, MOST_LEVELS = 16, MOST_RUNS = 24 };

enum { SEARCH_ROUNDS = 3 };
/* About one part in a hundred, in each channel of each texel. */
static const float FAIR_ERROR = 1e4f;

/* The numbers in a header: red, green and blue of the two ends of each region. */
enum { R0, G0, B0, R1, G1, B1, R2, G2, B2, R3, G3, B3, NUMBERS };

/* `count` bits of a number, from bit `first` up. */
typedef struct Run {
    uint8_t number, first, count;
} Run;

typedef struct Mode {
    uint8_t code, code_bits, regions;
    uint8_t bits;        /* of the first end */
    uint8_t offset_bits; /* of the others, as offsets from it; zero if they are whole */
    Run runs[MOST_RUNS];
} Mode;

/* clang-format off */
#define FIVE_BIT_OFFSETS                                                                    \
    {R1, 0, 5}, {G3, 4, 1}, {G2, 0, 4}, {G1, 0, 5}, {B3, 0, 1}, {G3, 0, 4}, {B1, 0, 5},     \
    {B3, 1, 1}, {B2, 0, 4}, {R2, 0, 5}, {B3, 2, 1}, {R3, 0, 5}, {B3, 3, 1}
#define SIX_BIT_OFFSETS                                                                     \
    {B3, 3, 1}, {B3, 5, 1}, {B3, 4, 1}, {R1, 0, 6}, {G2, 0, 4}, {G1, 0, 6}, {G3, 0, 4},     \
    {B1, 0, 6}, {B2, 0, 4}, {R2, 0, 6}, {R3, 0, 6}

static const Mode MODES[] = {
    {0x00, 2, 2, 10, 5, {{G2, 4, 1}, {B2, 4, 1}, {B3, 4, 1}, {R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10},
                         FIVE_BIT_OFFSETS}},
    {0x01, 2, 2, 7, 6, {{G2, 5, 1}, {G3, 4, 2}, {R0, 0, 7}, {B3, 0, 2}, {B2, 4, 1}, {G0, 0, 7},
                        {B2, 5, 1}, {B3, 2, 1}, {G2, 4, 1}, {B0, 0, 7}, SIX_BIT_OFFSETS}},
    {0x0e, 5, 2, 9, 5, {{R0, 0, 9}, {B2, 4, 1}, {G0, 0, 9}, {G2, 4, 1}, {B0, 0, 9}, {B3, 4, 1},
                        FIVE_BIT_OFFSETS}},
    {0x1e, 5, 2, 6, 0, {{R0, 0, 6}, {G3, 4, 1}, {B3, 0, 2}, {B2, 4, 1}, {G0, 0, 6}, {G2, 5, 1},
                        {B2, 5, 1}, {B3, 2, 1}, {G2, 4, 1}, {B0, 0, 6}, {G3, 5, 1},
                        SIX_BIT_OFFSETS}},
    {0x03, 5, 1, 10, 0, {{R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 10}, {G1, 0, 10},
                         {B1, 0, 10}}},
    {0x07, 5, 1, 11, 9, {{R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 9}, {R0, 10, 1},
                         {G1, 0, 9}, {G0, 10, 1}, {B1, 0, 9}, {B0, 10, 1}}},
};
/* clang-format on */

/* For each partition, the texels of the second region, and the one of them whose index is short. */
static const uint16_t SECOND_REGIONS[PARTITIONS] = {
    0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80,
    0xe800, 0xffe8, 0xff00, 0xfff0, 0xf000, 0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310,
    0x3100, 0x8cce, 0x088c, 0x3110, 0x6666, 0x366c, 0x17e8, 0x0ff0, 0x718e, 0x399c};
static const uint8_t ANCHORS[PARTITIONS] = {15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,
                                            15, 15, 15, 15, 15, 15, 2,  8,  2,  2,  8,
                                            8,  15, 2,  8,  2,  2,  8,  8,  2,  2};

/* A block's contents, unpacked. */
typedef struct Coding {
    const Mode *mode;
    uint32_t partition;
    int numbers[NUMBERS]; /* whole, not as offsets */
    uint32_t indices[BLOCK_TEXELS];
} Coding;

static uint32_t index_bits(const Mode *mode)
{
    return mode->regions == 1 ? 4 : 3;
}

static uint32_t second_region(const Coding *c)
{
    return c->mode->regions == 1 ? 0 : SECOND_REGIONS[c->partition];
}

static bool is_anchor(const Coding *c, uint32_t texel)
{
    return texel == 0 || (c->mode->regions == 2 && texel == ANCHORS[c->partition]);
}

static int widen(int number, int bits)
{
    return number == 0 ? 0 : number == (1 << bits) - 1 ? 0xffff : ((number << 16) + 0x8000) >> bits;
}

/* The bits of the halves that an index stands for. */
static vec3 level_of(const Coding *c, uint32_t region, uint32_t index)
{
    const int last = (1 << index_bits(c->mode)) - 1, weight = (64 * (int)index + last / 2) / last;
    const int *ends = c->numbers + (size_t)6 * region, bits = c->mode->bits;
    float halves[3];
    for (int i = 0; i < 3; i++) {
        const int blend =
            (widen(ends[i], bits) * (64 - weight) + widen(ends[i + 3], bits) * weight + 32) >> 6;
        halves[i] = (float)(blend * 31 >> 6);
    }
    return vec3(halves[0], halves[1], halves[2]);
}

static void set_ends(Coding *c, const vec3 ends[ENDS])
{
    const int top = (1 << c->mode->bits) - 1, reach = 1 << c->mode->offset_bits >> 1;
    for (int i = 0; i < 6 * c->mode->regions; i++) {
        const vec3 end = ends[i / 3];
        const float half = i % 3 == 0 ? end.x : i % 3 == 1 ? end.y : end.z;
        int number = (int)clampf(half * (float)(top + 1) / 0x7c00, 0, (float)top);
        if (reach > 0 && i >= 3)
            number =
                LESSER(GREATER(number, c->numbers[i % 3] - reach), c->numbers[i % 3] + reach - 1);
        c->numbers[i] = number;
    }
}

/* Returns the error. */
static float set_indices(Coding *c, const Block *halves)
{
    const uint32_t levels = 1u << index_bits(c->mode);
    vec3 palette[MOST_LEVELS];
    for (uint32_t i = 0; i < MOST_LEVELS; i++)
        palette[i] = level_of(c, i / levels, i % levels);
    float sum = 0;
    for (uint32_t i = 0; i < BLOCK_TEXELS; i++) {
        const vec3 *own = palette + (size_t)(second_region(c) >> i & 1) * levels;
        float least = INFINITY;
        for (uint32_t index = 0; index < levels >> is_anchor(c, i); index++) {
            const float error = block_error(sub3(own[index], halves->texels[i]));
            c->indices[i] = error < least ? index : c->indices[i];
            least = minf(error, least);
        }
        sum += halves->used >> i & 1 ? least : 0;
    }
    return sum;
}

static bool is_possible(const Coding *c)
{
    const int reach = 1 << c->mode->offset_bits >> 1;
    bool possible = true;
    for (int i = 0; i < 6 * c->mode->regions; i++) {
        const int offset = c->numbers[i] - c->numbers[i % 3];
        possible &= c->numbers[i] >= 0 && c->numbers[i] < 1 << c->mode->bits
                    && (reach == 0 || (offset >= -reach && offset < reach));
    }
    return possible;
}

/* Coarse ends that are rounded channel by channel change hue. This tries a step of each channel of
 * each end, and of all three. */
static bool improve(Coding *best, float *least, const Block *halves)
{
    const float before = *least;
    for (int i = 0; i < 16 * best->mode->regions; i++) {
        const int end = i / 8, stepped = i / 2 % 4;
        Coding trial = *best;
        for (int channel = 0; channel < 3; channel++)
            trial.numbers[3 * end + channel] += stepped != channel && stepped < 3 ? 0
                                                : i % 2                           ? -1
                                                                                  : 1;
        const float error = is_possible(&trial) ? set_indices(&trial, halves) : INFINITY;
        *best = error < *least ? trial : *best;
        *least = minf(error, *least);
    }
    return *least < before;
}

/* An anchor's index has no top bit, so it must lie nearer the first end. */
static void fit_region(vec3 ends[2], const Block *halves, uint32_t members, uint32_t anchor,
                       int levels)
{
    block_ends(ends, halves, members & halves->used ? members & halves->used : halves->used,
               levels);
    const vec3 first = ends[0], texel = halves->texels[anchor];
    if (length(sub3(texel, first)) > length(sub3(texel, ends[1]))) {
        ends[0] = ends[1];
        ends[1] = first;
    }
}

/* By the error that eight levels along each region's line should leave. */
static uint32_t best_partition(const Block *halves)
{
    uint32_t best = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < PARTITIONS; i++) {
        const BlockLine first = block_line(halves, halves->used & ~(uint32_t)SECOND_REGIONS[i]),
                        second = block_line(halves, halves->used & SECOND_REGIONS[i]);
        const float error = first.across + second.across + (first.along + second.along) / 64;
        best = error < least ? i : best;
        least = minf(error, least);
    }
    return best;
}

/* One description of the layout serves for both writing and reading. */
typedef struct Cursor {
    Bc6h code;
    uint32_t place;
    bool writes;
} Cursor;

/* Writes the value's low bits, or else reads in their place. Either way it returns them. */
static uint32_t exchange(Cursor *cursor, uint32_t value, uint32_t count)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++, cursor->place++) {
        uint8_t *byte = &cursor->code.bytes[cursor->place / 8];
        *byte |= (uint8_t)((cursor->writes & value >> i) << cursor->place % 8);
        found |= bits_of(*byte, cursor->place % 8, 1) << i;
    }
    return found;
}

static void exchange_all(Cursor *cursor, Coding *c)
{
    const Mode *mode = c->mode;
    uint32_t found[NUMBERS] = {0};
    exchange(cursor, mode->code, mode->code_bits);
    for (const Run *run = mode->runs; run->count > 0; run++) {
        const int base = mode->offset_bits && run->number >= R1 ? c->numbers[run->number % 3] : 0;
        const uint32_t stored = (uint32_t)(c->numbers[run->number] - base);
        found[run->number] |= exchange(cursor, stored >> run->first, run->count) << run->first;
    }
    const uint32_t sign = 1u << mode->offset_bits >> 1;
    for (int i = 0; i < NUMBERS; i++)
        c->numbers[i] = (int)bits_of(
            sign && i >= R1 ? found[i % 3] + (found[i] ^ sign) - sign : found[i], 0, mode->bits);
    c->partition = exchange(cursor, c->partition, mode->regions == 2 ? PARTITION_BITS : 0);
    for (uint32_t i = 0; i < BLOCK_TEXELS; i++)
        c->indices[i] = exchange(cursor, c->indices[i], index_bits(mode) - is_anchor(c, i));
}

Bc6h bc6h_encode(const Block *block)
{
    Block halves = {.used = block->used};
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        const vec3 texel = max3(block->texels[i], vec3(0, 0, 0));
        halves.texels[i] = vec3((float)float_to_half(texel.x), (float)float_to_half(texel.y),
                                (float)float_to_half(texel.z));
    }
    const uint32_t partition = best_partition(&halves), second = SECOND_REGIONS[partition];
    vec3 whole[ENDS] = {0}, parted[ENDS];
    fit_region(whole, &halves, UINT16_MAX, 0, MOST_LEVELS);
    fit_region(parted, &halves, ~second, 0, MOST_LEVELS / 2);
    fit_region(parted + 2, &halves, second, ANCHORS[partition], MOST_LEVELS / 2);

    Coding best = {.mode = MODES};
    float least = INFINITY;
    for (const Mode *mode = MODES; mode < MODES + COUNT_OF(MODES); mode++) {
        Coding trial = {mode, .partition = partition};
        set_ends(&trial, mode->regions == 1 ? whole : parted);
        const float error = set_indices(&trial, &halves);
        best = error < least ? trial : best;
        least = minf(error, least);
    }
    for (int round = 0;
         round < SEARCH_ROUNDS && least > FAIR_ERROR && improve(&best, &least, &halves);)
        round++;
    Cursor cursor = {.writes = true};
    exchange_all(&cursor, &best);
    return cursor.code;
}

static const Mode *mode_of(const Bc6h *code)
{
    for (const Mode *mode = MODES; mode < MODES + COUNT_OF(MODES); mode++)
        if (bits_of(code->bytes[0], 0, mode->code_bits) == mode->code)
            return mode;
    return NULL;
}

bool bc6h_is_known(const Bc6h *code)
{
    return mode_of(code) != NULL;
}

void bc6h_decode(Block *out, const Bc6h *code)
{
    Coding c = {.mode = mode_of(code)};
    exchange_all(&(Cursor){.code = *code}, &c);
    for (uint32_t i = 0; i < BLOCK_TEXELS; i++) {
        const vec3 bits = level_of(&c, second_region(&c) >> i & 1, c.indices[i]);
        out->texels[i] = vec3(half_to_float((uint)bits.x), half_to_float((uint)bits.y),
                              half_to_float((uint)bits.z));
    }
}
