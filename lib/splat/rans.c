#include "splat/rans.h"

enum { SCALE_STEPS = 4 }; /* of a weight, to each doubling */

/* The odds of a rare symbol cost more to store than they save, so they are rough, or left out. */
uint8_t rans_weight(uint32_t count)
{
    if (count < 2)
        return 0;
    const uint32_t octave = 31 - (uint32_t)__builtin_clz(count);
    const uint64_t eighths = (uint64_t)count * 2 * SCALE_STEPS >> octave;
    return (uint8_t)(SCALE_STEPS * octave + (count < 32 ? SCALE_STEPS + 1 : (eighths + 1) / 2));
}

/* A symbol that is left out counts as an eighth of a sighting. */
static uint64_t weight_share(uint8_t weight)
{
    return weight ? (uint64_t)(SCALE_STEPS + weight % SCALE_STEPS) << weight / SCALE_STEPS % 32 : 1;
}

void rans_odds(Odds *odds, const uint8_t weights[RANS_SYMBOLS])
{
    uint64_t total = 0, sum = 0;
    for (uint32_t s = 0; s < RANS_SYMBOLS; s++)
        total += weight_share(weights[s]);
    odds->starts[0] = 0;
    for (uint32_t s = 0, hint = 0; s < RANS_SYMBOLS; s++) {
        sum += weight_share(weights[s]);
        odds->starts[s + 1] = (uint16_t)(s + 1 + sum * (RANS_SLOTS - RANS_SYMBOLS) / total);
        for (; hint * RANS_HINT_SLOTS < odds->starts[s + 1]; hint++)
            odds->hints[hint] = (uint8_t)s;
    }
}

/* The last note goes in first, so that it comes out last. */
uint32_t *rans_write(uint32_t *end, const Note *notes, size_t count, const Odds *odds)
{
    uint64_t state = RANS_LEAST_STATE;
    while (count-- > 0) {
        const Note note = notes[count];
        const uint16_t *starts = odds[note.context].starts;
        const uint64_t slots = note.width ? (uint64_t)RANS_SLOTS >> note.width
                                          : (uint64_t)starts[note.value + 1] - starts[note.value];
        const uint64_t start = note.width ? note.value * slots : starts[note.value];
        if (state >= slots << (63 - RANS_BITS)) {
            *--end = (uint32_t)state;
            state >>= 32;
        }
        state = (state / slots << RANS_BITS) + state % slots + start;
    }
    *--end = (uint32_t)(state >> 32);
    *--end = (uint32_t)state;
    return end;
}

Coder rans_reader(const uint32_t *words, size_t count, const Odds *odds)
{
    return (Coder){NULL, odds, words, 2, count, (uint64_t)words[1] << 32 | words[0]};
}

bool rans_is_finished(const Coder *coder)
{
    return coder->at == coder->count && coder->state == RANS_LEAST_STATE;
}
