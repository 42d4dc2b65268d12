#include "eval/vulkan.h"

#include "brick/bricks.h"
#include "splat/points.h"

extern const Shader shader_eval_split, shader_eval_trim, shader_eval_starts, shader_eval_settle,
    shader_eval_bricks, shader_eval_order;

_Static_assert(sizeof(Splat) == SPLAT_WORDS * sizeof(uint32_t), "must match GLSL");

enum {
    LEAVES_IN_TILE = CHILDREN * CHILDREN,
    /* An invocation may go through its list fifty times, and must end well within a second. */
    LIST_LIMIT = 16384,
    /* What a tile is expected to need, with some to spare. */
    TILE_SPLATS = 8192,
    TILE_LEAVES = 1024,
    TILE_ENTRIES = 4096,
    ENTRIES_PER_ENTRY = 24,
};

typedef struct Sizes {
    size_t leaves, entries, splats;
} Sizes;

static Sizes largest_batch(const Vulkan *v)
{
    return (Sizes){v->batch_splats / 4, v->batch_splats * 8, v->batch_splats};
}

static Sizes expected_sizes(size_t tiles, size_t tile_entries, double crowding)
{
    const double entries = (double)(tiles * TILE_ENTRIES + tile_entries * ENTRIES_PER_ENTRY);
    return (Sizes){(size_t)((double)(tiles * TILE_LEAVES) * crowding), (size_t)(entries * crowding),
                   (size_t)((double)(tiles * TILE_SPLATS) * crowding)};
}

static bool sizes_fit(Sizes sizes, Sizes most)
{
    return sizes.leaves <= most.leaves && sizes.entries <= most.entries
           && sizes.splats <= most.splats;
}

/* A run of tiles that is one batch. */
typedef struct Run {
    const Cell *tiles;
    size_t count, entries; /* `entries` are those of the tiles' own lists */
    Sizes room;
} Run;

static bool is_long(const Cell *tile)
{
    return tile->list.count > LIST_LIMIT;
}

/* As many of the tiles as should fit, and at least one. Either all have long lists, or none. */
static Run next_run(const Vulkan *v, const Cell *tiles, size_t count)
{
    const Sizes most = largest_batch(v);
    Run run = {tiles, 1, tiles->list.count, most};
    for (; run.count < LESSER(count, BATCH_TILES_LIMIT); run.count++) {
        const size_t next = tiles[run.count].list.count;
        const Sizes sizes = expected_sizes(run.count + 1, run.entries + next, v->crowding);
        if (is_long(&tiles[run.count]) != is_long(tiles)
            || !(is_long(tiles) || sizes_fit(sizes, most)))
            break;
        run.entries += next;
    }
    return run;
}

static bool reserve(Vulkan *v, const Run *run, Error *err)
{
    const size_t cells = run->count * (1 + CHILDREN) + run->room.leaves;
    const size_t word = sizeof(uint32_t), splat_bytes = run->room.splats * sizeof(Splat);
    const size_t upload = run->count * sizeof(BatchCell) + run->entries * word;
    Gpu *gpu = v->gpu;
    return gpu_reserve(&v->upload, gpu, upload, GPU_UPLOAD, "tiles", err)
           && gpu_reserve(&v->cells, gpu, cells * sizeof(BatchCell), GPU_LOCAL, "cells", err)
           && gpu_reserve(&v->entries, gpu, (run->entries + run->room.entries) * word, GPU_LOCAL,
                          "lists of edits", err)
           && gpu_reserve(&v->ledger, gpu, sizeof(Ledger), GPU_LOCAL, "counters", err)
           && gpu_reserve(&v->ledger_copy, gpu, sizeof(Ledger), GPU_READBACK, "counters", err)
           && gpu_reserve(&v->block_words, gpu, run->count * CHILDREN * word, GPU_LOCAL,
                          "sums of words", err)
           && gpu_reserve(&v->leaf_spans, gpu, run->count * LEAVES_IN_TILE * sizeof(uint64_t),
                          GPU_LOCAL, "spans of splats", err)
           && gpu_reserve(&v->staged, gpu, splat_bytes, GPU_LOCAL, "splats", err)
           && gpu_reserve(&v->ordered, gpu, splat_bytes, GPU_LOCAL, "ordered splats", err);
}

static void upload_tiles(Vulkan *v, const Run *run)
{
    BatchCell *cells = v->upload.mapped;
    const size_t cell_bytes = run->count * sizeof *cells;
    uint32_t *entries = (uint32_t *)(cells + run->count);
    for (uint32_t i = 0, first = 0; i < run->count; first += run->tiles[i++].list.count) {
        const Cell *tile = &run->tiles[i];
        cells[i] = (BatchCell){.x = tile->first[0],
                               .y = tile->first[1],
                               .z = tile->first[2],
                               .key = i,
                               .first_entry = first,
                               .entry_count = tile->list.count};
        memcpy(entries + first, tile->list.entries.at, tile->list.count * sizeof *entries);
    }
    gpu_copy(v->gpu, &v->cells, 0, &v->upload, 0, cell_bytes);
    gpu_copy(v->gpu, &v->entries, 0, &v->upload, cell_bytes, run->entries * sizeof *entries);

    const uint tiles = (uint)run->count, blocks = tiles * CHILDREN;
    const Ledger ledger = {
        .groups = {groups_for(tiles), {BATCH_ROW, 0, 1}, {BATCH_ROW, 0, 1}},
        .cells = {{0, tiles, tiles},
                  {tiles, blocks, 0},
                  {tiles + blocks, (uint)run->room.leaves, 0}},
        .entries = {(uint)run->entries, (uint)run->room.entries, 0},
        .splats.size = (uint)run->room.splats,
        .failed_pass = PASS_NONE,
        .two = 2,
    };
    gpu_write(v->gpu, &v->ledger, 0, &ledger, sizeof ledger);
}

static void run_pass(Vulkan *v, Batch *batch, uint pass, const Shader *shader, uint level)
{
    batch->pass = pass;
    gpu_run_indirect(v->gpu, &SHADER_WITH(*shader, v->features), batch, sizeof *batch, &v->ledger,
                     offsetof(Ledger, groups) + level * sizeof(Groups));
}

static bool start_batch(Vulkan *v, const Volume *volume, const Run *run, Error *err)
{
    if (!reserve(v, run, err))
        return false;
    upload_tiles(v, run);
    const size_t blocks = run->count * CHILDREN;
    gpu_fill(v->gpu, &v->block_words, 0, blocks * sizeof(uint32_t), 0);
    gpu_fill(v->gpu, &v->leaf_spans, 0, blocks * CHILDREN * sizeof(uint64_t), 0);

    Batch batch = {
        .edits = v->edits.address,
        .pieces = v->pieces.address,
        .entries = v->entries.address,
        .cells = v->cells.address,
        .ledger = v->ledger.address,
        .block_words = v->block_words.address,
        .leaf_spans = v->leaf_spans.address,
        .staged = v->staged.address,
        .ordered = v->ordered.address,
        .style = volume->style,
        .grain = volume->list.grain,
    };
    run_pass(v, &batch, PASS_TILES, &shader_eval_split, 0);
    run_pass(v, &batch, PASS_BLOCKS, &shader_eval_split, 1);
    if (volume->for_bricks) {
        run_pass(v, &batch, PASS_LEAVES, &shader_eval_bricks, 2);
    } else {
        run_pass(v, &batch, PASS_TRIM, &shader_eval_trim, 2);
        run_pass(v, &batch, PASS_LEAVES, &shader_eval_starts, 2);
        batch.pass = PASS_SETTLE;
        gpu_run(v->gpu, &SHADER_WITH(shader_eval_settle, v->features), &batch, sizeof batch,
                DIVIDE_UP(run->room.splats, SETTLE_GROUP));
    }
    batch.pass = PASS_NONE;
    gpu_run(v->gpu, &shader_eval_order, &batch, sizeof batch, blocks);
    gpu_copy(v->gpu, &v->ledger_copy, 0, &v->ledger, 0, sizeof(Ledger));
    return gpu_submit(NULL, v->gpu, err);
}

/* Each tile's words are a chunk, as they are natively. */
static bool write_arrived(Vulkan *v, const Volume *volume, Error *err)
{
    const size_t count = v->unwritten_tiles;
    v->unwritten_tiles = 0;
    if (count == 0 || !gpu_wait(v->gpu, v->arrival, err))
        return count == 0;

    StreamWriter *writer = v->native->writer;
    const uint32_t tag = volume->for_bricks ? TAG_BRICKS : TAG_POINTS;
    const size_t *starts = v->tile_starts;
    uint8_t *room = memory_array(writer->codec ? starts[count] : 0, 1, err);
    if (!room)
        return false;
    Packed chunks[BATCH_TILES_LIMIT];
#pragma omp parallel for schedule(dynamic, 4)
    for (size_t i = 0; i < count; i++)
        chunks[i] = stream_pack(writer->codec, tag, (uint8_t *)v->readback.mapped + starts[i],
                                starts[i + 1] - starts[i], writer->codec ? room + starts[i] : NULL);
    for (size_t i = 0; i < count && !err->failed; i++)
        stream_put(writer, chunks[i], err);
    free(room);
    return !err->failed;
}

static bool fetch_words(Vulkan *v, const Volume *volume, const Ledger *ledger, const Run *run,
                        Error *err)
{
    size_t bytes = 0;
    for (size_t i = 0; i < run->count; i++) {
        bytes += ledger->tile_words[i] * sizeof(uint32_t);
        if (ledger->tile_words[i] > 0)
            v->tile_starts[++v->unwritten_tiles] = bytes;
    }
    Tally *tally = v->native->tally;
    tally->splats += volume->for_bricks ? 0 : bytes / sizeof(Splat);
    tally->bricks += ledger->bricks;
    tally->bytes += bytes;
    tally->leaves += ledger->cells[LEVELS - 1].used;
    tally->entries += ledger->leaf_entries;

    if (!gpu_reserve(&v->readback, v->gpu, bytes, GPU_READBACK, "finished splats", err))
        return false;
    gpu_copy(v->gpu, &v->readback, 0, &v->ordered, 0, bytes);
    return gpu_submit(&v->arrival, v->gpu, err);
}

/* After a failure the counts are too low, so the next batch is half as large at most. */
static void learn_crowding(Vulkan *v, const Ledger *ledger, const Run *run)
{
    const Sizes plain = expected_sizes(run->count, run->entries, 1);
    const double seen = fmax(fmax(ledger->cells[LEVELS - 1].used / (double)plain.leaves,
                                  ledger->entries.used / (double)plain.entries),
                             ledger->splats.used / (double)plain.splats);
    const bool overflowed = ledger->failed_pass != PASS_NONE;
    v->crowding = fmax(1.25 * seen, overflowed ? 2 * v->crowding : fmax(v->crowding / 2, 1));
}

/* Writes the batch before this one, and says how many of the run's tiles are now dealt with: none,
 * if a shorter run must be tried. */
static bool run_batch(size_t *done, Vulkan *v, const Volume *volume, const Run *run, Error *err)
{
    *done = run->count;
    if (!is_long(run->tiles)) {
        if (!start_batch(v, volume, run, err) || !write_arrived(v, volume, err)
            || !gpu_finish(v->gpu, err))
            return false;
        const Ledger *ledger = v->ledger_copy.mapped;
        const bool may_shorten = !ledger->loops_cut && run->count > 1;
        if (ledger->failed_pass == PASS_NONE || may_shorten)
            learn_crowding(v, ledger, run);
        if (ledger->failed_pass == PASS_NONE)
            return fetch_words(v, volume, ledger, run, err);
        if (may_shorten)
            *done = 0;
    }
    return write_arrived(v, volume, err) && native_write(v->native, volume, run->tiles, *done, err);
}

bool vulkan_write(Vulkan *v, const Volume *volume, const Cell *tiles, size_t count, Error *err)
{
    for (size_t first = 0, done = 0; first < count; first += done) {
        const Run run = next_run(v, tiles + first, count - first);
        if (!run_batch(&done, v, volume, &run, err))
            return false;
    }
    return write_arrived(v, volume, err);
}

static bool has_only_plain_cores(const Volume *volume)
{
    for (uint32_t i = 0; i < volume->list.count; i++)
        if (volume->edits[i].core > CORE_RING)
            return false;
    return true;
}

bool vulkan_set_volume(Vulkan *v, const Volume *volume, Error *err)
{
    const size_t edit_bytes = volume->list.count * sizeof(Edit);
    const size_t piece_bytes = volume->piece_count * sizeof(Piece);
    if (!gpu_reserve(&v->edits, v->gpu, edit_bytes, GPU_LOCAL, "edits", err)
        || !gpu_reserve(&v->pieces, v->gpu, piece_bytes, GPU_LOCAL, "strokes and outlines", err))
        return false;
    gpu_write(v->gpu, &v->edits, 0, volume->edits, edit_bytes);
    gpu_write(v->gpu, &v->pieces, 0, volume->pieces, piece_bytes);
    if (v->batch_splats == 0) /* a batch's room bounds its work too, so a weak device gets less */
        v->batch_splats = gpu_device(v->gpu)->type == DEVICE_DISCRETE ? 1 << 22 : 1 << 18;
    v->features = has_only_plain_cores(volume) ? FEATURE_PLAIN_CORES : 0;
    v->crowding = 1; /* so that a frame's batches do not depend on the frames before it */
    return true;
}
