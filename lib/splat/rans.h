/* An entropy coder: range asymmetric numeral systems (Duda, 2013), with fixed odds for each of many
 * contexts. Unlike deflate's codes, it can spend less than a bit on a symbol.
 *
 * Each call both writes and reads: it takes the value to write, which a reader ignores, and returns
 * the value that the stream holds. So one walk serves both ways, and they cannot disagree. */
#pragma once

#include "base/memory.h"
#include "base/shared.h"

enum { RANS_SYMBOLS = 128, RANS_BITS = 15, RANS_SLOTS = 1 << RANS_BITS, RANS_HINT_SLOTS = 64 };

#define RANS_LEAST_STATE (UINT64_C(1) << 31)

/* One context. Every symbol has a slot at least. */
typedef struct Odds {
    uint16_t starts[RANS_SYMBOLS + 1];
    uint8_t hints[RANS_SLOTS / RANS_HINT_SLOTS]; /* the symbol at every so many slots */
} Odds;

/* A symbol to be written; or if `width` is not zero, that many plain bits. */
typedef struct Note {
    unsigned value : 16, context : 12, width : 4;
} Note;

typedef struct Coder {
    Note *notes; /* where the next one goes; NULL when reading */

    const Odds *odds;
    const uint32_t *words;
    size_t at, count;
    uint64_t state;
} Coder;

/* How often a symbol was seen, below 2^28, as a byte on a scale of logarithms. */
uint8_t rans_weight(uint32_t count);

/* Any weights will do. */
void rans_odds(Odds *odds, const uint8_t weights[RANS_SYMBOLS]);

/* Writes the words that end at `end`, and returns the first. They are at most `count` / 2 + 3. */
uint32_t *rans_write(uint32_t *end, const Note *notes, size_t count, const Odds *odds);

/* `count` is at least 2. It is safe to read past the end, or from any words. */
Coder rans_reader(const uint32_t *words, size_t count, const Odds *odds);

/* Whether just what was written has been read. */
bool rans_is_finished(const Coder *coder);

static inline void rans_advance(Coder *coder, int32_t start, int32_t slots)
{
    const uint64_t state =
        (uint64_t)slots * (coder->state >> RANS_BITS) + coder->state % RANS_SLOTS - (uint64_t)start;
    const uint64_t refilled = state << 32 | coder->words[LESSER(coder->at, coder->count - 1)];
    coder->state = state < RANS_LEAST_STATE ? refilled : state;
    coder->at += state < RANS_LEAST_STATE;
}

static inline int32_t code_symbol(Coder *coder, int32_t context, int32_t symbol)
{
    if (coder->notes) {
        *coder->notes++ = (Note){(uint16_t)symbol, (unsigned)context & 0xfff, 0};
        return symbol;
    }
    const Odds *odds = &coder->odds[context];
    const uint32_t slot = coder->state % RANS_SLOTS;
    symbol = odds->hints[slot / RANS_HINT_SLOTS];
    while (odds->starts[symbol + 1] <= slot)
        symbol++;
    rans_advance(coder, odds->starts[symbol], odds->starts[symbol + 1] - odds->starts[symbol]);
    return symbol;
}

/* From 1 to RANS_BITS bits, all equally likely. */
static inline int32_t code_bits(Coder *coder, int32_t width, int32_t bits)
{
    if (coder->notes) {
        *coder->notes++ = (Note){(uint16_t)bits, 0, (unsigned)width & RANS_BITS};
        return bits;
    }
    bits = (int32_t)(coder->state % RANS_SLOTS) >> (RANS_BITS - width);
    rans_advance(coder, bits << (RANS_BITS - width), RANS_SLOTS >> width);
    return bits;
}

/* From 0 to below 2^17. From 32 up, the symbol gives only the four leading bits. */
static inline int32_t code_number(Coder *coder, int32_t context, int32_t number)
{
    int32_t width = number < 32 ? 0 : 28 - __builtin_clz((uint32_t)number);
    const int32_t symbol =
        code_symbol(coder, context, width ? 8 * (width + 1) + (number >> width) : number);
    if (symbol < 32)
        return symbol;
    width = symbol / 8 - 2;
    return (8 + symbol % 8) << width | code_bits(coder, width, number & ((1 << width) - 1));
}

/* Less than 2^16 in size. */
static inline int32_t code_signed(Coder *coder, int32_t context, int32_t value)
{
    const int32_t number = code_number(coder, context, value < 0 ? -2 * value - 1 : 2 * value);
    return number >> 1 ^ -(number & 1);
}
