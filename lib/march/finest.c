/* Level 0 is the stream's bricks, each with a copy of the samples just past it. */
#include "base/memory.h"
#include "base/relay.h"
#include "march/level.h"

_Static_assert(TILE_SIDE == PAGE_SIDE, "a tile becomes a page");

typedef struct Job {
    Level *level;
    const Bricks *bricks;
} Job;

static void write_record(uint32_t *record, const Brick *brick)
{
    uint8_t *samples = (uint8_t *)record;
    record[RECORD_COUNTS] = brick->z_counts & 0xffff0000u;
    UNROLL
    for (uint32_t row = 0; row < 16; row++)
        memcpy(samples + record_byte(0, row % 4, row / 4), &brick->distances[row], BRICK_SIZE);
    samples[record_byte(BRICK_SIZE, 0, 0)] = brick->beyond[0] & 1 ? 0 : UINT8_MAX;
    if (brick_crossing_count(brick->z_counts) == 0)
        return;

    const uint64_t inside = brick_inside(brick);
    uint64_t masks[3];
    UNROLL
    for (uint32_t axis = 0; axis < 3; axis++)
        masks[axis] = brick_crossed_edges(brick, inside, axis);
    memcpy(record + RECORD_MASKS, masks, sizeof masks);
    memcpy(record + RECORD_CROSSINGS, brick + 1,
           (brick_word_count(brick->z_counts) - BRICK_HEAD_WORDS) * sizeof *record);
}

static bool draft_tile(void *context, void *scratch, size_t turn, Error *err)
{
    (void)err;
    const Bricks *bricks = ((const Job *)context)->bricks;
    const BrickTile *tile = &bricks->tiles[turn];
    Draft *draft = scratch;
    draft_begin(draft, (Spot){tile->place[0], tile->place[1], tile->place[2]});
    for (uint32_t i = 0; i < tile->count; i++) {
        const Brick *brick = bricks_at(bricks, tile->first + i);
        write_record(draft_next(draft), brick);
        draft_keep(draft,
                   brick_place_in_tile(brick, 0) | brick_place_in_tile(brick, 1) << 4
                       | brick_place_in_tile(brick, 2) << 8,
                   brick_crossing_count(brick->z_counts) ? ENTRY_SURFACE : 0);
    }
    return true;
}

static bool add_tile(void *context, void *scratch, size_t turn, Error *err)
{
    (void)turn;
    return level_add(((Job *)context)->level, scratch, err);
}

/* Copies in the samples that belong to the neighbour one step along each of the axes in `way`. A
 * place with no brick gives the least distance that it can have. */
static inline void borrow(uint8_t *samples, const Level *level, uint32_t entry, uint32_t way)
{
    const uint8_t *theirs =
        entry & ENTRY_BRICK ? (const uint8_t *)level_record(level, entry) : NULL;
    const uint8_t gap = (uint8_t)brick_distance_pack(entry & ENTRY_INSIDE ? -BRICK_BAND_INSIDE
                                                                          : BRICK_BAND_OUTSIDE);
    uint8_t *ours = samples + BRICK_SIZE * record_byte(way & 1, way >> 1 & 1, way >> 2);
    const uint32_t wide = way & 1 ? 1 : 4, tall = way & 2 ? 1 : 4, deep = way & 4 ? 1 : 4;
    UNROLL
    for (uint32_t z = 0; z < deep; z++) {
        UNROLL
        for (uint32_t y = 0; y < tall; y++) {
            UNROLL
            for (uint32_t x = 0; x < wide; x++)
                ours[record_byte(x, y, z)] = theirs ? theirs[record_byte(x, y, z)] : gap;
        }
    }
}

static void complete_page(const Level *level, Spot page)
{
    const uint32_t *pages[8];
    for (int i = 0; i < 8; i++)
        pages[i] =
            level_page(level, (Spot){page.x + (i & 1), page.y + (i >> 1 & 1), page.z + (i >> 2)});
    for (uint32_t i = 0; i < PAGE_PLACES; i++) {
        if (!(pages[0][i] & ENTRY_BRICK))
            continue;
        const Spot own = page_spot(i);
        UNROLL
        for (int way = 1; way < 8; way++) {
            const Spot next = {own.x + (way & 1), own.y + (way >> 1 & 1), own.z + (way >> 2)};
            const uint32_t *entries = pages[next.x >> 4 | next.y >> 4 << 1 | next.z >> 4 << 2];
            borrow((uint8_t *)level_record(level, pages[0][i]), level,
                   entries[page_index(next.x, next.y, next.z)], (uint32_t)way);
        }
    }
}

static void settle_page(const Level *level, Spot page)
{
    uint32_t *entries = level_page(level, page);
    for (uint32_t i = 0; i < PAGE_PLACES; i++)
        if (entries[i] & ENTRY_BRICK)
            entries[i] |= record_settle(level_record(level, entries[i]));
}

bool level_from_bricks(Level *level, const Bricks *bricks, Error *err)
{
    const size_t most = level->word_count + bricks->tile_count * PAGE_PLACES + bricks->word_count
                        + bricks->count * (record_word(0) + 1);
    const Relay relay = {&(Job){level, bricks}, bricks->tile_count, sizeof(Draft),
                         .work = draft_tile, .deliver = add_tile};
    if (!RESERVE(level->words, level->word_capacity, LESSER(most, PYRAMID_WORDS_LIMIT), err)
        || !relay_run(&relay, err))
        return false;
    level_fill_gaps(level);
#pragma omp parallel
    {
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < level->page_count; i++)
            complete_page(level, level->pages[i]);
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < level->page_count; i++)
            settle_page(level, level->pages[i]);
    }
    return true;
}
