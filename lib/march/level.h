/* One level of a pyramid, and what the builders of levels share. */
#pragma once

#include "brick/bricks.h"
#include "march/layout.h"

enum {
    PYRAMID_WORDS_LIMIT = 500000000,
    RECORD_WORDS_LIMIT = RECORD_CROSSINGS + 3 * BRICK_EDGES,
};

/* Of a sample, a brick or a page. */
typedef struct Spot {
    int32_t x, y, z;
} Spot;

typedef struct Level {
    uint32_t *words;
    size_t word_count, word_capacity;
    Spot first, size; /* the span, in pages */
    Spot *pages;      /* those that have bricks */
    size_t page_count, page_capacity;
} Level;

/* A page and its records, before they join a level. Entries count words from `records`. */
typedef struct Draft {
    Spot page;
    size_t word_count;
    uint32_t entries[PAGE_PLACES];
    uint32_t records[PAGE_PLACES * RECORD_WORDS_LIMIT];
} Draft;

/* Empties a level, and gives it the span that the head calls for. */
bool level_begin(Level *level, const PyramidHead *head, int number, Error *err);

void draft_begin(Draft *draft, Spot page);

/* Where the next record is to be written. */
static inline uint32_t *draft_next(Draft *draft)
{
    return draft->records + draft->word_count;
}

/* Gives that record, whose counts are set, to a place. */
void draft_keep(Draft *draft, uint32_t index, uint32_t flags);

bool level_add(Level *level, const Draft *draft, Error *err);

/* Fills in the entries of the places with no brick. It needs each record's sample (4, 0, 0). */
void level_fill_gaps(Level *level);

/* Closes the holes that interpolation would open in a thin sheet, where outside samples face each
 * other across a diagonal. Returns ENTRY_CROSSED if the samples have both signs, or else zero. */
uint32_t record_settle(uint32_t *record);

/* How many pages its directory names. */
size_t level_span(const Level *level);

/* Its place in the directory, or -1 outside the span. */
int32_t level_page_number(const Level *level, Spot page);

/* The entries of any page at all. */
uint32_t *level_page(const Level *level, Spot page);

/* Level 0, and each level from the one before. `level` has been begun. */
bool level_from_bricks(Level *level, const Bricks *bricks, Error *err);
bool level_from_finer(Level *level, const Level *finer, Error *err);

void level_free(Level *level);

static inline uint32_t *level_record(const Level *level, uint32_t entry)
{
    return level->words + entry_record(entry);
}

/* The place of an entry within its page. */
static inline Spot page_spot(uint32_t index)
{
    return (Spot){(int32_t)(index & 15), (int32_t)(index >> 4 & 15), (int32_t)(index >> 8)};
}

static inline uint64_t record_mask(const uint32_t *record, uint32_t axis)
{
    return record[RECORD_MASKS + 2 * axis] | (uint64_t)record[RECORD_MASKS + 2 * axis + 1] << 32;
}

static inline Material record_material(const uint32_t *record, uint32_t crossing)
{
    return (Material){record[record_word(brick_colour_word(record[RECORD_COUNTS], crossing))],
                      record[record_word(brick_finish_word(record[RECORD_COUNTS], crossing))]};
}
