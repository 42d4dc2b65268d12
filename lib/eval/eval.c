#include "eval/eval.h"

#include "eval/bounds.h"
#include "eval/vulkan.h"
#include "splat/points.h"

enum { PROGRESS_TILES = 2048 }; /* between two reports of progress */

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
    uint64_t splats_before_frame;
} Evaluator;

static bool write_tiles(void *context, const Cell *tiles, size_t count, double done, Error *err)
{
    Evaluator *e = context;
    report_lap(e->report, "tiles", &e->since);
    for (size_t first = 0; first < count; first += PROGRESS_TILES) {
        const size_t run = LESSER(count - first, PROGRESS_TILES);
        if (!(e->vulkan.gpu ? vulkan_write_splats(&e->vulkan, &e->volume, tiles + first, run, err)
                            : native_write_splats(&e->native, &e->volume, tiles + first, run, err)))
            return false;
        if (e->tally.splats - e->splats_before_frame > POINTS_LIMIT)
            return fail(err, "%s: frame %d passes the limit of %d splats; use a larger voxel",
                        e->sculpt->name, e->frame, POINTS_LIMIT);
        e->share_done += (done - e->share_done) * (double)run / (double)(count - first);
        report_progress(e->report, (e->frames_done + e->share_done) / e->frame_count);
    }
    report_lap(e->report, "surface", &e->since);
    return true;
}

static bool write_frame(Evaluator *e, Error *err)
{
    if (!pose_set(&e->pose, e->sculpt, e->frame, err)
        || !volume_set(&e->volume, &e->pose, &e->grid, err)
        || (e->vulkan.gpu && !vulkan_set_volume(&e->vulkan, &e->volume, err)))
        return false;
    report_lap(e->report, "pose", &e->since);
    e->share_done = 0;
    e->splats_before_frame = e->tally.splats;
    return stream_frame(e->writer, e->frame, err)
           && refine_to_tiles(&e->volume, write_tiles, e, err);
}

static bool choose_grid(Evaluator *e, const EvalOptions *options, Error *err)
{
    const double voxel = options->voxel || options->resolution ? options->voxel : e->sculpt->voxel;
    const int resolution = options->resolution ? options->resolution : EVAL_DEFAULT_RESOLUTION;
    const bool ok =
        bounds_find(&e->grid, &e->pose, e->sculpt, e->volume.kernels, voxel, resolution, err);
    report_lap(e->report, "bounds", &e->since);
    return ok;
}

static bool choose_device(Evaluator *e, const DeviceChoice *choice, Error *err)
{
    snprintf(e->report->device, sizeof e->report->device, "cpu (%s)", e->volume.kernels->name);
    if (choice->rule == DEVICE_CPU || choice->rule == DEVICE_AUTO)
        return true;
    e->vulkan.native = &e->native;
    const bool ok = gpu_open(&e->vulkan.gpu, choice, e->report, err);
    e->since = report_now();
    return ok;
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
    e.native = (Native){.writer = writer, .tally = &e.tally};
    StreamHead head = {STREAM_POINTS, text->first, text->last, .fps = (float)text->fps};

    bool ok = frames_narrow(&head.first, &head.last, options->frames, sculpt->name, err)
              && kernels_choose(&e.volume.kernels, err) && choose_grid(&e, options, err)
              && choose_device(&e, options->device, err) && begin_stream(&e, &head, err);
    e.frame_count = frames_count(options->frames, head.first, head.last);
    for (e.frame = head.first; ok && e.frame <= head.last; e.frames_done++) {
        ok = write_frame(&e, err);
        e.frame = frames_next(options->frames, e.frame + 1);
    }
    report_figures(&e);

    gpu_close(e.vulkan.gpu);
    native_free(&e.native);
    volume_free(&e.volume);
    pose_free(&e.pose);
    return ok;
}
