/* The signs of a record's samples. */
#include "march/level.h"

/* A bit for each sample, numbered as its bytes are. */
__extension__ typedef unsigned __int128 Samples;

enum { SAMPLES = RECORD_SIDE * RECORD_SIDE * RECORD_SIDE, JUST_OUTSIDE = 128 };

static Samples outside_of(const uint32_t *record)
{
    uint32_t halves[2][16];
    memcpy(halves, record, sizeof halves);
    return ((Samples)bytes_outside(halves[1]) << 64 | bytes_outside(halves[0]))
           & (((Samples)1 << SAMPLES) - 1);
}

/* The samples that have a next one along each of the axes in `way`. */
static inline Samples with_room(uint32_t way)
{
    const Samples row = way & 1 ? 0xf : 0x1f;
    const Samples slice = row * (way & 2 ? 0x8421 : 0x108421);
    return slice | slice << 25 | slice << 50 | slice << 75 | (way & 4 ? 0 : slice << 100);
}

static inline uint32_t corner_byte(uint32_t corner)
{
    return record_byte(corner & 1, corner >> 1 & 1, corner >> 2);
}

/* Among the faces or the cells that span the axes in `way`, those whose only outside corners are
 * `corner` and the one opposite. Returns those corners. */
static inline Samples saddles(Samples outside, uint32_t way, uint32_t corner)
{
    Samples found = with_room(way);
    UNROLL
    for (uint32_t i = 0; i < 8; i++)
        if ((i & way) == i)
            found &= (i == corner || i == (corner ^ way) ? outside : ~outside) >> corner_byte(i);
    return found << corner_byte(corner) | found << corner_byte(corner ^ way);
}

uint32_t record_settle(uint32_t *record)
{
    const Samples outside = outside_of(record);
    if (outside == 0 || outside == with_room(0))
        return 0;
    Samples leaks = saddles(outside, 3, 0) | saddles(outside, 3, 1) | saddles(outside, 5, 0)
                    | saddles(outside, 5, 1) | saddles(outside, 6, 0) | saddles(outside, 6, 2)
                    | saddles(outside, 7, 0) | saddles(outside, 7, 1) | saddles(outside, 7, 2)
                    | saddles(outside, 7, 3);
    for (uint8_t *sample = (uint8_t *)record; leaks; leaks >>= 1, sample++)
        *sample = leaks & 1 ? JUST_OUTSIDE : *sample;
    return ENTRY_CROSSED;
}
