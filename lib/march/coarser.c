/* A coarser level keeps every other sample, so its surface neither shrinks nor swells. Its band
 * reaches twice as far, so the distances are spread outwards, in a dense block for each page. */
#include "base/memory.h"
#include "base/relay.h"
#include "base/simd.h"
#include "march/filter.h"

enum {
    NEAR = 2 * PAGE_SIDE + 3, /* finer places along a block, from the one before its page */
    LEAD = 2,                 /* samples before the page's first */
    SIDE = 2 * NEAR,
    ROW = 96,
    SLICE = ROW * SIDE,
    /* These are in steps of a stored distance. */
    FAR = 127,
    STEP_1 = 32, /* to a neighbour along one axis, two and three */
    STEP_2 = 45,
    STEP_3 = 55,
    THIN_DEPTH = 36, /* a part is thin if it is not this deep anywhere near */
};

typedef struct Block {
    Draft draft;
    uint32_t finer[NEAR][NEAR][NEAR];
    bool wanted[PAGE_PLACES];
    Spot low, high; /* the box of the wanted places */
    /* How far each sample is from the surface, and whether it is inside. */
    uint8_t depths[SIDE * SLICE], spread[SIDE * SLICE], inside[SIDE * SLICE];
} Block;

typedef struct Job {
    Level *level;
    const Level *finer;
    Spot *pages; /* that may have bricks */
    size_t page_count, page_capacity;
    Filter filter;
} Job;

static int block_index(int x, int y, int z)
{
    return x + ROW * y + SLICE * z;
}

/* The places within one finer brick of a finer place. */
static void want_about(Block *block, Spot near)
{
    const Spot low = {GREATER(near.x - 2, 0) / 2, GREATER(near.y - 2, 0) / 2,
                      GREATER(near.z - 2, 0) / 2};
    const Spot high = {LESSER(near.x / 2, 15), LESSER(near.y / 2, 15), LESSER(near.z / 2, 15)};
    UNROLL
    for (int i = 0; i < 8; i++)
        block->wanted[page_index(i & 1 ? high.x : low.x, i & 2 ? high.y : low.y,
                                 i & 4 ? high.z : low.z)] = true;
    block->low = (Spot){LESSER(block->low.x, low.x), LESSER(block->low.y, low.y),
                        LESSER(block->low.z, low.z)};
    block->high = (Spot){GREATER(block->high.x, high.x), GREATER(block->high.y, high.y),
                         GREATER(block->high.z, high.z)};
}

static void gather_entries(Block *block, const Level *finer, Spot page)
{
    memset(block->wanted, 0, sizeof block->wanted);
    block->low = (Spot){PAGE_SIDE, PAGE_SIDE, PAGE_SIDE};
    block->high = (Spot){-1, -1, -1};
    for (int z = 0; z < NEAR; z++) {
        for (int y = 0; y < NEAR; y++) {
            uint32_t *row = block->finer[z][y], whole[4][PAGE_SIDE];
            for (int i = 0; i < 4; i++) {
                const Spot own = {2 * page.x + i - 1, 2 * page.y + ((y - 1) >> 4),
                                  2 * page.z + ((z - 1) >> 4)};
                memcpy(whole[i], level_page(finer, own) + page_index(0, y - 1, z - 1),
                       sizeof whole[i]);
            }
            memcpy(row, (char *)whole + (PAGE_SIDE - 1) * sizeof *row, NEAR * sizeof *row);
            for (int x = 0; x < NEAR - 1 && y < NEAR - 1 && z < NEAR - 1; x++)
                if (row[x] & ENTRY_SURFACE)
                    want_about(block, (Spot){x, y, z});
        }
    }
}

static void gather_place(Block *block, const Level *finer, Spot near)
{
    const uint32_t entry = block->finer[near.z][near.y][near.x];
    if (!(entry & (ENTRY_BRICK | ENTRY_INSIDE)))
        return;
    const int first = 2 * block_index(near.x, near.y, near.z);
    UNROLL
    for (uint32_t i = 0; i < 8; i++) {
        const int at = first + block_index(i & 1, i >> 1 & 1, (int)i >> 2);
        const uint8_t byte = entry & ENTRY_BRICK ? ((const uint8_t *)level_record(
                                 finer, entry))[2 * record_byte(i & 1, i >> 1 & 1, i >> 2)]
                                                 : 0;
        const uint8_t depth = byte < 128 ? 127 - byte : byte - 128;
        block->inside[at] = byte < 128;
        block->depths[at] = depth < FAR ? depth / 2 : FAR;
    }
}

static void gather_samples(Block *block, const Level *finer)
{
    const Spot low = block->low, high = block->high;
    const int first = SLICE * BRICK_SIZE * low.z, end = SLICE * (BRICK_SIZE * high.z + 10);
    memset(block->depths + first, FAR, (size_t)(end - first));
    memset(block->spread + first, FAR, (size_t)(end - first));
    memset(block->inside + first, 0, (size_t)(end - first));
    for (int z = 2 * low.z; z < 2 * high.z + 5; z++)
        for (int y = 2 * low.y; y < 2 * high.y + 5; y++)
            for (int x = 2 * low.x; x < 2 * high.x + 5; x++)
                gather_place(block, finer, (Spot){x, y, z});
}

static inline uint8_t least_of(uint8_t a, uint8_t b, uint8_t c, uint8_t d)
{
    const uint8_t first = LESSER(a, b), second = LESSER(c, d);
    return LESSER(first, second);
}

/* One step of a chamfer transform, for a row's samples from the second on. */
static inline void spread_row(uint8_t *restrict out, const uint8_t *restrict in)
{
    uint8_t straight[ROW], aslant[ROW]; /* what reaches the same x, and the next */
#pragma omp simd
    for (int x = 0; x < ROW; x++) {
        const uint8_t *at = in + x;
        const uint8_t side = least_of(at[-ROW], at[ROW], at[-SLICE], at[SLICE]);
        const uint8_t corner =
            least_of(at[-ROW - SLICE], at[ROW - SLICE], at[SLICE - ROW], at[SLICE + ROW]);
        straight[x] = least_of(*at, side + STEP_1, corner + STEP_2, FAR);
        aslant[x] = least_of(*at + STEP_1, side + STEP_2, corner + STEP_3, FAR);
    }
#pragma omp simd
    for (int x = 1; x <= ROW - 16; x++)
        out[x] = least_of(straight[x], aslant[x - 1], aslant[x + 1], FAR);
}

/* Over the samples of the wanted box, and `margin` more each way. */
VECTORISED static void spread(uint8_t *out, const uint8_t *in, Spot low, Spot high, int margin)
{
    for (int z = 4 * low.z + LEAD - margin; z <= 4 * high.z + 4 + LEAD + margin; z++)
        for (int y = 4 * low.y + LEAD - margin; y <= 4 * high.y + 4 + LEAD + margin; y++)
            spread_row(out + block_index(0, y, z), in + block_index(0, y, z));
}

/* Whether no sample among the 4 x 4 x 4 about a cell is well inside. */
static bool is_shallow(const Block *block, int cell)
{
    for (int i = 0; i < 64; i++) {
        const int at = cell + block_index(i % 4 - 1, i / 4 % 4 - 1, i / 16 - 1);
        if (block->inside[at] && block->depths[at] >= THIN_DEPTH)
            return false;
    }
    return true;
}

/* Whether a finer record, whose first sample is the block's `first`, has a part that is dropped
 * with its odd samples. */
static bool loses_part(const Block *block, const uint32_t *record, int first)
{
    const uint8_t *samples = (const uint8_t *)record;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t stride = brick_stride(axis);
        const uint64_t edges = record_mask(record, axis);
        const uint64_t even = brick_low_face(axis) | brick_low_face(axis) << 2 * stride;
        for (uint64_t pairs = edges & edges >> stride & even; pairs; pairs &= pairs - 1) {
            const int s = __builtin_ctzll(pairs), x = s & 3, y = s >> 2 & 3, z = s >> 4;
            if (samples[record_byte((uint32_t)x, (uint32_t)y, (uint32_t)z)] >= 128
                && is_shallow(block, first + block_index(x / 2, y / 2, z / 2)))
                return true;
        }
    }
    return false;
}

static void write_samples(uint32_t *record, const Block *block, int first)
{
    record[RECORD_COUNTS] = 0;
    uint8_t *samples = (uint8_t *)record;
    for (int row = 0; row < 25; row++) {
        uint64_t depths = 0, inside = 0;
        const int at = first + block_index(0, row % 5, row / 5);
        memcpy(&depths, block->depths + at, sizeof depths);
        memcpy(&inside, block->inside + at, sizeof inside);
        const uint64_t bytes = (depths | 0x8080808080808080u) ^ inside * 0xffu;
        memcpy(samples + RECORD_SIDE * (uint32_t)row, &bytes, RECORD_SIDE);
    }
}

static void draft_place(Block *block, const Job *job, uint32_t index)
{
    const Spot own = page_spot(index);
    const int first = block_index(4 * own.x + LEAD, 4 * own.y + LEAD, 4 * own.z + LEAD);
    uint32_t *record = draft_next(&block->draft);
    write_samples(record, block, first);

    uint32_t flags = record_settle(record);
    const uint32_t *children[8] = {0};
    for (int i = 0; i < 8; i++) {
        const int x = i & 1, y = i >> 1 & 1, z = i >> 2;
        const uint32_t entry =
            block->finer[2 * own.z + 1 + z][2 * own.y + 1 + y][2 * own.x + 1 + x];
        if (!(entry & ENTRY_SURFACE))
            continue;
        flags |= entry & (ENTRY_SURFACE | ENTRY_THIN);
        const uint32_t *child = level_record(job->finer, entry);
        if (brick_crossing_count(child[RECORD_COUNTS]) == 0)
            continue;
        children[i] = child;
        if (!(flags & ENTRY_THIN) && loses_part(block, child, first + 2 * block_index(x, y, z)))
            flags |= ENTRY_THIN;
    }
    if (flags & ENTRY_CROSSED && flags & ENTRY_SURFACE)
        filter_crossings(record, children, &job->filter);
    draft_keep(&block->draft, index, flags);
}

static bool draft_page(void *context, void *scratch, size_t turn, Error *err)
{
    (void)err;
    const Job *job = context;
    Block *block = scratch;
    draft_begin(&block->draft, job->pages[turn]);
    gather_entries(block, job->finer, job->pages[turn]);
    if (block->high.x < 0)
        return true;
    gather_samples(block, job->finer);
    spread(block->spread, block->depths, block->low, block->high, 1);
    spread(block->depths, block->spread, block->low, block->high, 0);
    for (uint32_t i = 0; i < PAGE_PLACES; i++)
        if (block->wanted[i])
            draft_place(block, job, i);
    return true;
}

static bool add_page(void *context, void *scratch, size_t turn, Error *err)
{
    (void)turn;
    return level_add(((Job *)context)->level, &((Block *)scratch)->draft, err);
}

/* Those of the span that touch a finer page with bricks. */
static bool list_pages(Job *job, Error *err)
{
    bool *listed = memory_zeroed(level_span(job->level), sizeof *listed, err);
    for (size_t i = 0; i < 8 * job->finer->page_count && !err->failed; i++) {
        const Spot finer = job->finer->pages[i / 8];
        const Spot page = {(finer.x + (i & 1 ? 1 : -1)) >> 1, (finer.y + (i & 2 ? 1 : -1)) >> 1,
                           (finer.z + (i & 4 ? 1 : -1)) >> 1};
        const int32_t number = level_page_number(job->level, page);
        if (number < 0 || listed[number]
            || !RESERVE(job->pages, job->page_capacity, job->page_count + 1, err))
            continue;
        listed[number] = true;
        job->pages[job->page_count++] = page;
    }
    free(listed);
    return !err->failed;
}

bool level_from_finer(Level *level, const Level *finer, Error *err)
{
    Job job = {level, finer, .filter = filter_make()};
    const bool ok = list_pages(&job, err)
                    && RESERVE(level->words, level->word_capacity, finer->word_count / 2, err)
                    && relay_run(&(Relay){&job, job.page_count, sizeof(Block), .work = draft_page,
                                          .deliver = add_page},
                                 err);
    if (ok)
        level_fill_gaps(level);
    free(job.pages);
    return ok;
}
