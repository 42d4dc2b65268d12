#include "eval/forecast.h"

#include <glob.h>

#include "base/memory.h"

/* In seconds of one core of a server's Xeon, with vectors of 16 floats. */
#define SPLAT_COST 35e-9
#define LEAF_EDIT_COST 26e-9  /* for each plain edit of each leaf's list */
#define SPLAT_EDIT_COST 18e-9 /* and of each splat's */
#define BRICKS_OVER_SPLATS 1.3

/* Fitted on 16 such cores and an H200, midway between output that is thrown away and a pipe. */
#define CORES_POWER 0.85   /* N cores are worth N to this power */
#define CORES_FRAME 0.0025 /* waiting for a frame's slowest tile */
#define CORES_WRITE 2e-9   /* for each splat; they write one tile while they make others */
#define GPU_IN_CORES 200.0
#define GPU_START 0.225 /* opening and closing Vulkan, and its buffers */
#define GPU_FRAME 0.0008
#define GPU_WRITE 6e-9

/* How many cells of each size are looked into: as many as have that many entries, within bounds. */
enum { SAMPLED_ENTRIES = 700000, FEWEST_SAMPLES = 16, MOST_SAMPLES = 96, THOROUGH_SAMPLES = 2048 };
enum { BLOCKS_PER_SAMPLE = 16 };

typedef struct Sampler {
    const Volume *volume;
    Forecast forecast;
} Sampler;

/* As a multiple of a plain one's. */
static double edit_cost(const Edit *edit)
{
    if (edit->core == CORE_ELLIPSOID || edit->core == CORE_OVAL || edit->core == CORE_SUPER)
        return 4;
    return 1 + (edit->core == CORE_STROKE ? 1.3 : 0.3) * edit->piece_count;
}

static bool count_leaf(void *context, const Cell *leaf, Error *err)
{
    (void)err;
    Sampler *s = context;
    Splat splats[LEAF_SPLATS_LIMIT];
    const Kernels *kernels = s->volume->kernels;
    const uint32_t count = kernels->splats(splats, leaf, &s->volume->style);
    s->forecast.splats += count;
    double edits = 0;
    for (uint32_t i = 0; i < leaf->list.count; i++)
        edits += edit_cost(&list_edit(leaf->list, i));
    const double seconds = count * SPLAT_COST + edits * (LEAF_EDIT_COST + count * SPLAT_EDIT_COST);
    s->forecast.seconds +=
        seconds * (s->volume->for_bricks ? BRICKS_OVER_SPLATS : 1) * 16 / kernels->lanes;
    return true;
}

/* Tiles take turns at which of their blocks comes first. */
static void sample_blocks(Sampler *sampler, const Cell *tile, size_t turn, Error *err)
{
    Walk walk = {0};
    Children *blocks = walk.levels;
    uint64_t live = children_find(blocks, sampler->volume, tile, err) ? blocks->live : 0;
    for (; live; live &= live - 1)
        if (turn++ % BLOCKS_PER_SAMPLE == 0)
            refine_block(&walk, sampler->volume,
                         children_take(blocks, (uint32_t)__builtin_ctzll(live)), count_leaf,
                         sampler, err);
    walk_free(&walk);
}

static bool sample_tiles(Forecast *sum, const Volume *volume, const Cell *tiles, size_t count,
                         Error *err)
{
    Sampler samplers[THOROUGH_SAMPLES];
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < count; i++) {
        samplers[i] = (Sampler){.volume = volume};
        sample_blocks(&samplers[i], &tiles[i], 7 * i, err);
    }
    for (size_t i = 0; i < count; i++) {
        sum->splats += samplers[i].forecast.splats * BLOCKS_PER_SAMPLE;
        sum->seconds += samplers[i].forecast.seconds * BLOCKS_PER_SAMPLE;
    }
    return !err->failed;
}

/* Moves an even sample of the cells to their front, and returns its size. */
static size_t thin_out(Cell *cells, size_t count, bool thorough)
{
    size_t entries = 1;
    for (size_t i = 0; i < count; i++)
        entries += cells[i].list.count;
    const size_t afforded = GREATER(count * SAMPLED_ENTRIES / entries, FEWEST_SAMPLES);
    const size_t most = thorough ? THOROUGH_SAMPLES : LESSER(afforded, MOST_SAMPLES);
    const size_t kept = LESSER(count, most);
    for (size_t i = 0; i < kept; i++)
        cells[i] = cells[(2 * i + 1) * count / (2 * kept)];
    return kept;
}

static bool sample_cells(Forecast *sum, const Volume *volume, Cell *cells, size_t count,
                         bool thorough, Error *err)
{
    if (count == 0)
        return true;
    const size_t kept = thin_out(cells, count, thorough);
    Generation next = {0};
    const bool ok = cells->size == TILE_SIZE
                        ? sample_tiles(sum, volume, cells, kept, err)
                        : generation_find(&next, volume, cells, kept, err)
                              && sample_cells(sum, volume, next.cells, next.count, thorough, err);
    generation_free(&next);
    sum->splats *= (double)count / (double)kept;
    sum->seconds *= (double)count / (double)kept;
    return ok;
}

bool forecast_make(Forecast *forecast, const Volume *volume, bool thorough, Error *err)
{
    Cell roots[ROOTS_LIMIT];
    *forecast = (Forecast){0};
    return sample_cells(forecast, volume, roots, refine_roots(roots, volume), thorough, err);
}

bool forecast_sees_gpu(void)
{
    glob_t found = {0};
    const bool any = glob("/dev/{dri/renderD*,nvidiactl,dxg}", GLOB_BRACE, NULL, &found) == 0;
    globfree(&found);
    return any;
}

bool forecast_favours_gpu(const Forecast *frame, int frames, int cores)
{
    const double on_cores =
        frame->seconds / pow(cores, CORES_POWER) + frame->splats * CORES_WRITE + CORES_FRAME;
    const double on_gpu = frame->seconds / GPU_IN_CORES + frame->splats * GPU_WRITE + GPU_FRAME;
    return GPU_START + frames * on_gpu < frames * on_cores;
}
