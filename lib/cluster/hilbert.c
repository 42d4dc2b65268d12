/* An item is a point's index below a key, which is its place on the curve within a window of
 * levels. Where points share a key, a window of lower levels sorts them again, so no size of grid
 * is too large for the key. */
#include "cluster/hilbert.h"

#include "base/memory.h"
#include "splat/columns.h"

enum {
    INDEX_BITS = 30,
    WINDOW_LEVELS = 11,
    DIGIT_BITS = 11,
    DIGITS = 1 << DIGIT_BITS,
    FEW_ITEMS = 32,         /* are sorted by insertion */
    CACHED_ITEMS = 1 << 15, /* are one task's work */
    SLICES = 32,
    AHEAD = 64,
};
_Static_assert(POINTS_LIMIT <= 1 << INDEX_BITS, "an item must hold an index");

/* How the curve crosses one cell: where it enters, plus 8 times the axis along which it leaves. */
typedef uint32_t State;

/* A place among the 2^WINDOW_LEVELS along each side of a window. */
typedef struct Cell {
    uint32_t x, y, z;
} Cell;

/* A cube of the grid, and the items in it. */
typedef struct Window {
    size_t first, count;
    Point corner;
    int level;
    State state;
} Window;

typedef struct Sorter {
    const Splat *splats;
    double scale; /* to voxels */
    uint64_t *items, *spare;
    uint32_t *order;
    uint8_t *rifts;
} Sorter;

/* `by` is from 0 to 3. */
static uint32_t rotate_corner(uint32_t corner, uint32_t by)
{
    return (corner | corner << 3) >> by & 7;
}

/* Descends one level, after Hamilton's "Compact Hilbert indices" (2006), whose tables are here the
 * digits of constants. Returns the place along the curve of the point's octant. */
static uint32_t descend(State *state, Cell cell, int bit)
{
    const uint32_t octant =
        (cell.x >> bit & 1) | (cell.y >> bit & 1) << 1 | (cell.z >> bit & 1) << 2;
    const uint32_t entry = *state & 7, axis = *state >> 3;
    const uint32_t gray = rotate_corner(octant ^ entry, axis + 1);
    const uint32_t place = gray ^ gray >> 1 ^ gray >> 2;
    const uint32_t inner_entry = 0x56633000u >> 4 * place & 7, turn = 0x12200221u >> 4 * place & 3;
    const uint32_t next_axis = 0x10210u >> 4 * (axis + turn) & 3;
    *state = (entry ^ rotate_corner(inner_entry, 2 - axis)) | next_axis << 3;
    return place;
}

static uint32_t index_of(uint64_t item)
{
    return (uint32_t)item & ((1u << INDEX_BITS) - 1);
}

static uint32_t cell_along(double place)
{
    return (uint32_t)LESSER(GREATER((int32_t)place, 0), (1 << WINDOW_LEVELS) - 1);
}

static Cell find_cell(vec3 position, const Sorter *sorter, Point corner, double scale)
{
    const Point at =
        point_scale(point_sub(point_scale(point_from(position), sorter->scale), corner), scale);
    return (Cell){cell_along(at.x), cell_along(at.y), cell_along(at.z)};
}

/* For up to ROWS items, which already hold their indices. */
VECTORISED static void make_some_keys(uint64_t *items, size_t count, const Sorter *sorter,
                                      const Window *window)
{
    const Sorter fixed = *sorter;
    const Point corner = window->corner;
    const double scale = ldexp(1, WINDOW_LEVELS - window->level);
    Vectors positions;
    for (size_t i = 0; i < count; i++)
        vectors_set(&positions, (int)i, fixed.splats[index_of(items[i])].position);

    WordColumn x, y, z, states;
    uint64_t keys[ROWS];
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const Cell cell = find_cell(vectors_get(&positions, (int)i), &fixed, corner, scale);
        x[i] = cell.x;
        y[i] = cell.y;
        z[i] = cell.z;
        states[i] = window->state;
        keys[i] = 0;
    }
    for (int bit = WINDOW_LEVELS - 1; bit >= GREATER(WINDOW_LEVELS - window->level, 0); bit--) {
#pragma omp simd
        for (size_t i = 0; i < count; i++)
            keys[i] = keys[i] << 3 | descend(&states[i], (Cell){x[i], y[i], z[i]}, bit);
    }
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        items[i] = keys[i] << INDEX_BITS | index_of(items[i]);
}

static void make_keys(const Sorter *sorter, const Window *window, size_t first, size_t end,
                      bool fresh)
{
    for (size_t i = first; fresh && i < end; i++)
        sorter->items[i] = i;
    for (size_t i = first; i < end; i += ROWS)
        make_some_keys(sorter->items + i, LESSER(end - i, ROWS), sorter, window);
}

static void insertion_sort(uint64_t *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const uint64_t item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1] > item; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

typedef struct Digit {
    int shift;
    uint32_t mask;
} Digit;

static void count_digits(uint32_t *counts, const uint64_t *items, size_t count, Digit digit)
{
    memset(counts, 0, (digit.mask + 1) * sizeof *counts);
    for (size_t i = 0; i < count; i++)
        counts[items[i] >> digit.shift & digit.mask]++;
}

/* Turns the counts of some slices into the places where each slice's items of each digit go. */
static void place_digits(uint32_t (*counts)[DIGITS], size_t slices, Digit digit)
{
    uint32_t total = 0;
    for (uint32_t value = 0; value <= digit.mask; value++) {
        for (size_t slice = 0; slice < slices; slice++) {
            const uint32_t count = counts[slice][value];
            counts[slice][value] = total;
            total += count;
        }
    }
}

static void scatter(uint64_t *out, uint32_t *places, const uint64_t *items, size_t count,
                    Digit digit)
{
    for (size_t i = 0; i < count; i++)
        out[places[items[i] >> digit.shift & digit.mask]++] = items[i];
}

/* Sorts by the key's lowest `bits`, a digit at a time from the lowest. The items are in `from`,
 * and end in `home`, which is either that or `other`. */
static void sort_cached(uint64_t *home, uint64_t *from, uint64_t *other, size_t count, int bits)
{
    if (count <= FEW_ITEMS) {
        insertion_sort(from, count);
        bits = 0;
    }
    const int passes = DIVIDE_UP(bits, count < DIGITS / 2 ? 8 : DIGIT_BITS);
    for (int pass = 0; pass < passes; pass++) {
        const int width = DIVIDE_UP(bits, passes);
        const Digit digit = {INDEX_BITS + pass * width, (1u << width) - 1};
        uint32_t counts[DIGITS];
        count_digits(counts, from, count, digit);
        place_digits(&counts, 1, digit);
        scatter(other, counts, from, count, digit);
        uint64_t *const sorted = other;
        other = from;
        from = sorted;
    }
    if (from != home)
        memcpy(home, from, count * sizeof *home);
}

/* The same for any count: all threads divide the items by their highest digit first. */
static void sort(uint64_t *home, uint64_t *from, uint64_t *other, size_t count, int bits,
                 Error *err)
{
    if (count <= 2 * CACHED_ITEMS || bits == 0) {
        sort_cached(home, from, other, count, bits);
        return;
    }
    const int width = LESSER(bits, count < 16 * CACHED_ITEMS ? 6 : DIGIT_BITS);
    const Digit digit = {INDEX_BITS + bits - width, (1u << width) - 1};
    const size_t slices = LESSER(count / CACHED_ITEMS, SLICES), step = DIVIDE_UP(count, slices);
    uint32_t(*places)[DIGITS] = memory_array(slices, sizeof *places, err);
    if (!places)
        return;

#pragma omp taskloop grainsize(1)
    for (size_t i = 0; i < slices; i++)
        count_digits(places[i], from + i * step, LESSER(step, count - i * step), digit);
    place_digits(places, slices, digit);
#pragma omp taskloop grainsize(1)
    for (size_t i = 0; i < slices; i++)
        scatter(other, places[i], from + i * step, LESSER(step, count - i * step), digit);

    const uint32_t *ends = places[slices - 1];
#pragma omp taskloop num_tasks(2 * SLICES)
    for (uint32_t value = 0; value <= digit.mask; value++) {
        const size_t first = value ? ends[value - 1] : 0;
        sort(home + first, other + first, from + first, ends[value] - first, bits - width, err);
    }
    free(places);
}

static void sort_window(const Sorter *sorter, const Window *window, bool fresh, Error *err);

/* The cell that holds the items from `first` on that share a key. */
static Window inner_window(const Sorter *sorter, const Window *outer, size_t first, size_t count)
{
    Window inner = {first, count, outer->corner, outer->level - WINDOW_LEVELS, outer->state};
    const Cell cell = find_cell(sorter->splats[sorter->order[first]].position, sorter,
                                outer->corner, ldexp(1, -inner.level));
    for (int bit = WINDOW_LEVELS - 1; bit >= 0; bit--)
        descend(&inner.state, cell, bit);
    inner.corner = point_add(inner.corner,
                             point_scale((Point){cell.x, cell.y, cell.z}, ldexp(1, inner.level)));
    return inner;
}

/* Writes out sorted items. The rift before the window's first belongs to the window outside. */
static void record(const Sorter *sorter, const Window *window, size_t first, size_t end)
{
    const int below = GREATER(window->level - WINDOW_LEVELS, 0);
    const uint64_t *items = sorter->items;
    for (size_t i = first; i < end; i++)
        sorter->order[i] = index_of(items[i]);
    for (size_t i = GREATER(first, window->first + 1); i < end; i++) {
        const uint64_t change = (items[i] ^ items[i - 1]) >> INDEX_BITS;
        const int levels = (63 - __builtin_clzll(change << 3 | 1)) / 3;
        sorter->rifts[i] = (uint8_t)(change ? below + levels : 0);
    }
}

/* Sorts each run of equal keys from `first`, which begins one, to `end`, which ends one. */
static void sort_runs(const Sorter *sorter, const Window *window, size_t first, size_t end,
                      Error *err)
{
    for (size_t next = 0, fetched = first + 1; first < end; first = next) {
        for (next = first + 1; next < end && sorter->rifts[next] == 0;)
            next++;
        if (next - first > 1) {
            /* Runs are short, and a scan's points may lie anywhere in memory. */
            for (fetched = GREATER(fetched, next); fetched < LESSER(next + AHEAD, end); fetched++) {
                if (sorter->rifts[fetched] == 0) {
                    __builtin_prefetch(&sorter->splats[sorter->order[fetched - 1]]);
                    __builtin_prefetch(&sorter->splats[sorter->order[fetched]]);
                }
            }
            const Window inner = inner_window(sorter, window, first, next - first);
            sort_window(sorter, &inner, false, err);
        }
    }
}

static void sort_window(const Sorter *sorter, const Window *window, bool fresh, Error *err)
{
    const size_t first = window->first, end = first + window->count;
    const int bits = 3 * LESSER(window->level, WINDOW_LEVELS);
    uint64_t *items = sorter->items + first;
    if (window->count <= CACHED_ITEMS) {
        make_keys(sorter, window, first, end, fresh);
        sort_cached(items, items, sorter->spare + first, window->count, bits);
        record(sorter, window, first, end);
        if (window->level > WINDOW_LEVELS)
            sort_runs(sorter, window, first, end, err);
        return;
    }

#pragma omp taskloop num_tasks(2 * SLICES)
    for (size_t i = first; i < end; i += CACHED_ITEMS)
        make_keys(sorter, window, i, LESSER(i + CACHED_ITEMS, end), fresh);
    sort(items, items, sorter->spare + first, window->count, bits, err);
#pragma omp taskloop num_tasks(2 * SLICES)
    for (size_t i = first; i < end; i += CACHED_ITEMS)
        record(sorter, window, i, LESSER(i + CACHED_ITEMS, end));

#pragma omp taskgroup
    for (size_t i = first, next = 0; window->level > WINDOW_LEVELS && i < end; i = next) {
        for (next = LESSER(i + CACHED_ITEMS, end); next < end && sorter->rifts[next] == 0;)
            next++;
#pragma omp task firstprivate(i, next)
        sort_runs(sorter, window, i, next, err);
    }
}

bool hilbert_sort(uint32_t *order, uint8_t *rifts, const Points *points, const Grid *grid,
                  Error *err)
{
    uint64_t *items = memory_array(points->count, 2 * sizeof *items, err);
    if (!items)
        return false;
    Sorter sorter = {points->splats, 1 / grid->voxel, items, items + points->count, NULL, NULL};
    sorter.order = order;
    sorter.rifts = rifts;
    const Window all = {0, points->count, grid->corner, grid->levels, 0};
    rifts[0] = (uint8_t)grid->levels;
#pragma omp parallel if (points->count > CACHED_ITEMS)
#pragma omp single
    sort_window(&sorter, &all, true, err);
    free(items);
    return !err->failed;
}
