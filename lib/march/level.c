#include "march/level.h"

#include "base/memory.h"

/* After the directory come two pages that all those with no bricks share: outside, then inside. */
enum { SHARED_PAGES = 2, DIRECTORY_LIMIT = 1 << 24 };

size_t level_span(const Level *level)
{
    return (size_t)level->size.x * (size_t)level->size.y * (size_t)level->size.z;
}

static uint32_t shared_page(const Level *level, bool inside)
{
    return (uint32_t)DIVIDE_UP(level_span(level), 2) * 2 + inside * PAGE_PLACES;
}

int32_t level_page_number(const Level *level, Spot page)
{
    const Spot size = level->size;
    const Spot at = {page.x - level->first.x, page.y - level->first.y, page.z - level->first.z};
    if (at.x < 0 || at.y < 0 || at.z < 0 || at.x >= size.x || at.y >= size.y || at.z >= size.z)
        return -1;
    return at.x + size.x * (at.y + size.y * at.z);
}

uint32_t *level_page(const Level *level, Spot page)
{
    const int32_t number = level_page_number(level, page);
    return level->words + (number >= 0 ? level->words[number] : shared_page(level, false));
}

bool level_begin(Level *level, const PyramidHead *head, int number, Error *err)
{
    const vec3 low = head->low, high = head->high;
    level->first = (Spot){FIRST_PAGE((int)low.x, number), FIRST_PAGE((int)low.y, number),
                          FIRST_PAGE((int)low.z, number)};
    level->size = (Spot){LAST_PAGE((int)high.x, number) - level->first.x + 1,
                         LAST_PAGE((int)high.y, number) - level->first.y + 1,
                         LAST_PAGE((int)high.z, number) - level->first.z + 1};
    if (level_span(level) > DIRECTORY_LIMIT)
        return fail(err, "the bricks pass the limit of a box of 16,000 voxels cubed; use a larger "
                         "voxel, or splats");
    const uint32_t outside = shared_page(level, false);
    level->page_count = 0;
    level->word_count = outside + SHARED_PAGES * PAGE_PLACES;
    if (!RESERVE(level->words, level->word_capacity, level->word_count, err))
        return false;
    for (uint32_t i = 0; i < outside; i++)
        level->words[i] = outside;
    for (uint32_t i = 0; i < SHARED_PAGES * PAGE_PLACES; i++)
        level->words[outside + i] =
            PAGE_LOGARITHM << ENTRY_SHIFT | (i < PAGE_PLACES ? 0 : ENTRY_INSIDE);
    return true;
}

void draft_begin(Draft *draft, Spot page)
{
    draft->page = page;
    draft->word_count = 0;
    memset(draft->entries, 0, sizeof draft->entries);
}

void draft_keep(Draft *draft, uint32_t index, uint32_t flags)
{
    uint32_t *record = draft_next(draft);
    const uint32_t counts = record[RECORD_COUNTS];
    uint32_t size =
        brick_crossing_count(counts) ? record_word(brick_word_count(counts)) : RECORD_MASKS;
    if (size % 2)
        record[size++] = 0;
    draft->entries[index] = (uint32_t)draft->word_count / 2 << ENTRY_SHIFT | ENTRY_BRICK | flags;
    draft->word_count += size;
}

bool level_add(Level *level, const Draft *draft, Error *err)
{
    const size_t page = level->word_count, records = page + PAGE_PLACES;
    if (draft->word_count == 0)
        return true;
    if (records + draft->word_count > PYRAMID_WORDS_LIMIT)
        return fail(err, "the bricks pass the limit of %.0f GB on the device; use a larger voxel",
                    PYRAMID_WORDS_LIMIT * 4e-9);
    if (!RESERVE(level->words, level->word_capacity, records + draft->word_count, err)
        || !RESERVE(level->pages, level->page_capacity, level->page_count + 1, err))
        return false;

    const uint32_t moved = (uint32_t)records / 2 << ENTRY_SHIFT;
    for (uint32_t i = 0; i < PAGE_PLACES; i++)
        level->words[page + i] = draft->entries[i] ? draft->entries[i] + moved : 0;
    memcpy(level->words + records, draft->records, draft->word_count * sizeof(uint32_t));
    level->word_count = records + draft->word_count;
    level->pages[level->page_count++] = draft->page;
    level->words[level_page_number(level, draft->page)] = (uint32_t)page;
    return true;
}

/* Which aligned cubes of a page hold bricks, for each side from 2 places to 8. */
typedef struct Occupancy {
    bool taken[PAGE_LOGARITHM - 1][PAGE_PLACES];
} Occupancy;

/* The first place of the aligned cube that holds a place. */
static uint32_t cube_of(uint32_t index, uint32_t logarithm)
{
    return index & (15u << logarithm & 15u) * 0x111u;
}

/* `inside` carries each row's sign from the page before to the page after. */
static void fill_page(uint32_t *entries, bool inside[PAGE_SIDE * PAGE_SIDE], const Level *level)
{
    Occupancy cubes = {0};
    for (uint32_t i = 0; i < PAGE_PLACES; i++)
        for (uint32_t k = 1; k < PAGE_LOGARITHM && entries[i]; k++)
            cubes.taken[k - 1][cube_of(i, k)] = true;

    for (uint32_t i = 0; i < PAGE_PLACES; i++) {
        if (entries[i]) {
            const uint8_t *samples = (const uint8_t *)level_record(level, entries[i]);
            inside[i / PAGE_SIDE] = samples[record_byte(BRICK_SIZE, 0, 0)] < 128;
            continue;
        }
        uint32_t logarithm = 0;
        UNROLL
        for (uint32_t k = 1; k < PAGE_LOGARITHM; k++)
            logarithm += !cubes.taken[k - 1][cube_of(i, k)];
        entries[i] = logarithm << ENTRY_SHIFT | (inside[i / PAGE_SIDE] ? ENTRY_INSIDE : 0);
    }
}

/* Along X, a gap has the sign that the last brick ended with. */
void level_fill_gaps(Level *level)
{
    const int32_t rows = level->size.y * level->size.z;
#pragma omp parallel for schedule(dynamic) if (level->page_count > 8)
    for (int32_t row = 0; row < rows; row++) {
        bool inside[PAGE_SIDE * PAGE_SIDE] = {0};
        uint32_t *starts = level->words + row * level->size.x;
        for (int32_t x = 0; x < level->size.x; x++) {
            if (starts[x] == shared_page(level, false))
                starts[x] = shared_page(level, inside[0]);
            else
                fill_page(level->words + starts[x], inside, level);
        }
    }
}

void level_free(Level *level)
{
    free(level->words);
    free(level->pages);
    *level = (Level){0};
}
