#include "eval/forecast.h"

#include <glob.h>

#include "splat/points.h"

/* In seconds. The first two are one core's, with vectors of 16 floats. */
#define SPLAT_COST 20e-9
#define ENTRY_COST 90e-9  /* for each entry of each leaf's list */
#define WRITE_COST 14e-9  /* a splat through a pipe, which no device makes shorter */
#define GPU_START 0.35    /* Vulkan, its buffers and the shaders */
#define GPU_FRAME 0.002   /* round trips to the device */
#define GPU_IN_CORES 60.0 /* how many cores it is worth */

enum { SAMPLES_IN_RUN = 16 };

typedef struct Sampler {
    const Volume *volume;
    Forecast forecast;
} Sampler;

static bool count_leaf(void *context, const Cell *leaf, Error *err)
{
    (void)err;
    Sampler *s = context;
    Splat splats[LEAF_SPLATS_LIMIT];
    const Kernels *kernels = s->volume->kernels;
    const uint32_t count = kernels->splats(splats, leaf, &s->volume->style);
    s->forecast.splats += count;
    s->forecast.seconds +=
        (count * SPLAT_COST + leaf->list.count * ENTRY_COST) * 16 / kernels->lanes;
    return true;
}

static bool sample_tiles(void *context, const Cell *tiles, size_t count, double done, Error *err)
{
    (void)done;
    Sampler *total = context;
    Sampler samples[SAMPLES_IN_RUN] = {0};
    const size_t sample_count = LESSER(DIVIDE_UP(count, SAMPLES_IN_RUN), SAMPLES_IN_RUN);
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < sample_count; i++) {
        Walk walk = {0};
        samples[i].volume = total->volume;
        const Cell *tile = &tiles[(2 * i + 1) * count / (2 * sample_count)];
        refine_to_leaves(&walk, total->volume, tile, count_leaf, &samples[i], err);
        walk_free(&walk);
    }
    const double weight = (double)count / (double)sample_count;
    for (size_t i = 0; i < sample_count; i++) {
        total->forecast.splats += samples[i].forecast.splats * weight;
        total->forecast.seconds += samples[i].forecast.seconds * weight;
    }
    return !err->failed && total->forecast.splats < 2.0 * POINTS_LIMIT;
}

bool forecast_make(Forecast *forecast, const Volume *volume, Error *err)
{
    Sampler total = {.volume = volume};
    refine_to_tiles(volume, sample_tiles, &total, err);
    *forecast = total.forecast;
    return !err->failed;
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
    const double writing = frame->splats * WRITE_COST;
    const double on_cores = fmax((frame->seconds + writing) / cores, writing);
    const double on_gpu = fmax(frame->seconds / GPU_IN_CORES, writing) + GPU_FRAME;
    return GPU_START + frames * on_gpu < frames * on_cores;
}
