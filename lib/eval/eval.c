#include "eval/eval.h"

#include <omp.h>

#include "brick/bricks.h"
#include "eval/bounds.h"
#include "eval/forecast.h"
#include "eval/vulkan.h"
#include "splat/points.h"

enum {
    PROGRESS_TILES = 2048, /* between two reports of progress */
    LARGE_GRID = 6000, /* voxels along a side, from which a frame may well have too many splats */
    BRICK_BYTES_PER_SPLAT = 15, /* about the least that the same surface takes */
};

typedef struct Evaluator {
    const Sculpt *sculpt;
    StreamWriter *writer;
    Report *report;
    Grid grid;
    Pose pose;
    Volume volume;
    Native native;
    Vulkan vulkan; /* in use if it has a Gpu */
    Tally tally;

    double since; /* when the last pass ended */
    int32_t frame, frames_done, frame_count;
    double share_done; /* of this frame */
    uint64_t bytes_before_frame;
} Evaluator;

/* Fails if a frame of this many bytes is more than its readers take. */
static bool check_size(const Evaluator *e, double bytes, Error *err)
{
    if (e->volume.for_bricks)
        return bytes <= BRICKS_BYTES_LIMIT || bricks_refuse(e->sculpt->name, e->frame, err);
    return bytes <= (double)POINTS_LIMIT * sizeof(Splat)
           || fail(err, "%s: frame %d passes the limit of %d splats; use a larger voxel",
                   e->sculpt->name, e->frame, POINTS_LIMIT);
}

static bool set_volume(Evaluator *e, Error *err)
{
    return pose_set(&e->pose, e->sculpt, e->frame, err)
           && volume_set(&e->volume, &e->pose, &e->grid, err);
}

static bool write_tiles(void *context, const Cell *tiles, size_t count, double done, Error *err)
{
    Evaluator *e = context;
    report_lap(e->report, "tiles", &e->since);
    for (size_t first = 0; first < count; first += PROGRESS_TILES) {
        const size_t run = LESSER(count - first, PROGRESS_TILES);
        if (!(e->vulkan.gpu ? vulkan_write(&e->vulkan, &e->volume, tiles + first, run, err)
                            : native_write(&e->native, &e->volume, tiles + first, run, err)))
            return false;
        if (!check_size(e, (double)(e->tally.bytes - e->bytes_before_frame), err))
            return false;
        e->share_done += (done - e->share_done) * (double)run / (double)(count - first);
        report_progress(e->report, (e->frames_done + e->share_done) / e->frame_count);
    }
    report_lap(e->report, "surface", &e->since);
    return true;
}

static bool write_frame(Evaluator *e, Error *err)
{
    if (!set_volume(e, err) || (e->vulkan.gpu && !vulkan_set_volume(&e->vulkan, &e->volume, err)))
        return false;
    report_lap(e->report, "pose", &e->since);
    e->share_done = 0;
    e->bytes_before_frame = e->tally.bytes;
    return stream_frame(e->writer, e->frame, err)
           && refine_to_tiles(&e->volume, write_tiles, e, err);
}

static bool choose_grid(Evaluator *e, const EvalOptions *options, Error *err)
{
    const double voxel =
        options->voxel > 0 || options->resolution ? options->voxel : e->sculpt->voxel;
    const int resolution = options->resolution ? options->resolution : EVAL_DEFAULT_RESOLUTION;
    const bool ok =
        bounds_find(&e->grid, &e->pose, e->sculpt, e->volume.kernels, voxel, resolution, err);
    report_lap(e->report, "bounds", &e->since);
    return ok;
}

/* Of the sculpt's middle frame, whichever frames are wanted. */
static bool look_ahead(Forecast *forecast, Evaluator *e, bool is_large, Error *err)
{
    e->frame = (e->sculpt->text.first + e->sculpt->text.last) / 2;
    const bool ok = set_volume(e, err) && forecast_make(forecast, &e->volume, is_large, err);
    report_lap(e->report, "forecast", &e->since);
    const size_t each = e->volume.for_bricks ? BRICK_BYTES_PER_SPLAT : sizeof(Splat);
    return ok && (!is_large || check_size(e, forecast->splats * (double)each / 1.5, err));
}

/* `auto` goes on without a GPU that cannot be used, or that is no faster than the cores. */
static void try_gpu(Evaluator *e, const DeviceChoice *choice)
{
    if (!gpu_open(&e->vulkan.gpu, choice, e->report, &(Error){0})
        || gpu_device(e->vulkan.gpu)->type != DEVICE_DISCRETE) {
        gpu_close(e->vulkan.gpu);
        e->vulkan.gpu = NULL;
    }
}

/* The choice is for the whole sculpt, so that a frame is the same alone as with the rest. */
static bool choose_device(Evaluator *e, const DeviceChoice *choice, Error *err)
{
    const bool is_open = choice->rule == DEVICE_AUTO && forecast_sees_gpu();
    const bool is_large = extent_longest(&e->grid.extent) > LARGE_GRID * e->grid.voxel;
    Forecast forecast = {0};
    if ((is_open || is_large) && !look_ahead(&forecast, e, is_large, err))
        return false;

    const int frames = e->sculpt->text.last - e->sculpt->text.first + 1;
    if (is_open && forecast_favours_gpu(&forecast, frames, omp_get_num_procs()))
        try_gpu(e, choice);
    else if (choice->rule != DEVICE_AUTO && choice->rule != DEVICE_CPU)
        gpu_open(&e->vulkan.gpu, choice, e->report, err);
    if (!e->vulkan.gpu)
        snprintf(e->report->device, sizeof e->report->device, "cpu (%s)", e->volume.kernels->name);
    e->since = report_now();
    return !err->failed;
}

static bool begin_stream(Evaluator *e, StreamHead *head, Error *err)
{
    const Style box = grid_style(&e->grid);
    memcpy(head->origin, e->grid.origin, sizeof head->origin);
    head->voxel = e->grid.voxel;
    head->min = scale3(box.min, box.voxel);
    head->max = scale3(box.max, box.voxel);
    return stream_begin(e->writer, head, NULL, err);
}

static void report_figures(const Evaluator *e)
{
    const Tally *tally = &e->tally;
    report_count(e->report, "edits", (double)e->pose.count);
    report_count(e->report, "frames", e->frames_done);
    report_count(e->report, "voxel", e->grid.voxel);
    if (e->volume.for_bricks)
        report_count(e->report, "bricks", (double)tally->bricks);
    else
        report_count(e->report, "splats", (double)tally->splats);
    report_count(e->report, "leaves", (double)tally->leaves);
    report_count(e->report, "edits_per_leaf",
                 (double)tally->entries / (double)GREATER(tally->leaves, 1));
}

bool eval_write(StreamWriter *writer, const Sculpt *sculpt, const EvalOptions *options,
                Report *report, Error *err)
{
    const Text *text = &sculpt->text;
    Evaluator e = {sculpt, writer, report, .since = report_now()};
    e.volume.style.heat = options->heat;
    e.volume.for_bricks = options->emit == EMIT_BRICKS;
    e.native = (Native){.writer = writer, .tally = &e.tally};
    e.vulkan.native = &e.native;
    StreamHead head = {e.volume.for_bricks ? STREAM_BRICKS : STREAM_POINTS, text->first, text->last,
                       .fps = (float)text->fps};

    bool ok = frames_narrow(&head.first, &head.last, options->frames, sculpt->name, err)
              && kernels_choose(&e.volume.kernels, err) && choose_grid(&e, options, err)
              && choose_device(&e, options->device, err) && begin_stream(&e, &head, err);
    e.frame_count = frames_count(options->frames, head.first, head.last);
    for (e.frame = head.first; ok && e.frame <= head.last; e.frames_done++) {
        ok = write_frame(&e, err);
        e.frame = frames_next(options->frames, e.frame + 1);
    }
    if (ok && !sculpt->moves && e.tally.splats + e.tally.bricks == 0)
        ok = bounds_refuse_empty(sculpt, err);
    report_figures(&e);

    gpu_close(e.vulkan.gpu);
    native_free(&e.native);
    volume_free(&e.volume);
    pose_free(&e.pose);
    return ok;
}
