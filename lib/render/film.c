/* Which pictures a film needs, and in what order each is made. */
#include "base/memory.h"
#include "render/camera.h"
#include "render/reel.h"
#include "render/renderer.h"
#include "scene/survey.h"

enum { USUAL_SAMPLES = 32 };

typedef struct Film {
    Renderer renderer;
    Reel reel;
    Report *report;
    int32_t first, last;
    const Shot *shot;   /* of the last picture; NULL before the first */
    int32_t number;     /* of the last picture */
    uint32_t run;       /* pictures in a row, up to that one */
    double done, share; /* of the whole job: so far, and for each sample of this frame */
} Film;

int render_usual_history(int samples)
{
    return DIVIDE_UP(USUAL_SAMPLES, samples) - 1;
}

static bool reserve_buffers(Renderer *r, Error *err)
{
    const ImageSize size = r->options->size;
    const size_t pixels = image_area(size),
                 tiles = (size_t)tiles_along(size.width) * tiles_along(size.height);
    r->trails = memory_array(r->scene->changing_count, sizeof *r->trails, err);
    return r->trails
           && gpu_reserve(&r->views, r->gpu, (VIEW_BEFORE + 1) * sizeof(View), GPU_LOCAL, "views",
                          err)
           && gpu_reserve(&r->texels, r->gpu, pixels * sizeof(Texel), GPU_LOCAL, "surfaces", err)
           && gpu_reserve(&r->marks, r->gpu, pixels * sizeof(uint64_t), GPU_LOCAL, "depths", err)
           && gpu_reserve(&r->sums, r->gpu, pixels * sizeof(float[4]), GPU_LOCAL, "colours", err)
           && gpu_reserve(&r->tiles, r->gpu, tiles * sizeof(uint32_t), GPU_LOCAL, "tiles", err)
           && gpu_reserve(&r->tile_work, r->gpu, sizeof(Work), GPU_LOCAL, "tiles", err);
}

static Picture describe(const Film *film, const Change *change, const View *camera, bool lead_in)
{
    const Renderer *r = &film->renderer;
    const RenderOptions *options = r->options;
    Picture picture = {
        .header =
            {
                .width = options->size.width,
                .height = options->size.height,
                .samples = (uint32_t)options->samples,
                .pass = options->pass,
                .history = LESSER(film->run, (uint32_t)options->history),
                .flags = (lead_in ? PICTURE_LEAD_IN : 0u) | (change->still ? PICTURE_STILL : 0u),
                .depth_scale = camera->far / 3,
            },
        .backdrop = planes_backdrop_size(r),
    };
    const bool same_backdrop =
        change->still && picture.header.history > 0 && !film->reel.writer->output->numbered;
    picture_add_planes(&picture,
                       (PlaneChoice){.backdrop = !same_backdrop, .weight = change->weighed});
    return picture;
}

/* Renders the picture after the last one, for the stream's frame `frame`. */
static bool render_picture(Film *film, int32_t frame, Error *err)
{
    Renderer *r = &film->renderer;
    const int32_t number = ++film->number;
    const Moment moment = stage_moment(r->scene, film->shot, number, 0);
    Change change;
    if (!change_measure(&change, r, film->shot, number, err) || !world_set(&r->world, &moment, err)
        || !painter_set(&r->painter, &r->world, &moment, r->options->size, err))
        return false;

    const View camera = camera_view(&r->now.camera, &r->world, r->options->size);
    gpu_fill(r->gpu, &r->sums, 0, r->sums.size, 0);
    for (int i = 0; i < r->options->samples; i++) {
        if (!sample_render(r, film->shot, number, i, &camera, change.still, err))
            return false;
        report_progress(film->report, 0.99 * (film->done += film->share));
    }

    const Picture picture = describe(film, &change, &camera, number < frame);
    const Exposure *exposure = reel_take(&film->reel, &picture, frame, err);
    film->run++;
    return exposure && planes_render(r, &picture, &change, &exposure->buffer, err)
           && reel_wind(&film->reel, &r->rasteriser, err);
}

/* A frame's own picture, after those of its history that the stream does not hold yet. */
static bool render_frame(Film *film, int32_t frame, double share, Error *err)
{
    const RenderOptions *options = film->renderer.options;
    const Shot *shot = scene_shot(film->renderer.scene, frame);
    if (shot != film->shot || film->number < frame - options->history) {
        film->shot = shot;
        film->number = frame - options->history - 1;
        film->run = 0;
    }
    film->share = share / (frame - film->number) / options->samples;
    while (film->number < frame)
        if (!render_picture(film, frame, err))
            return false;
    report_count(film->report, "frames", 1);
    return true;
}

/* A bare sequence that skips frames gives only those that it has. */
static int32_t frame_after(const Film *film, int32_t frame)
{
    const Scene *scene = film->renderer.scene;
    const FrameList *list = film->renderer.options->frames;
    return frames_next(list, scene->follows_input && list->run_count == 0
                                 ? scene->store.assets->unread
                                 : frame + 1);
}

static bool render_frames(Film *film, Error *err)
{
    const double count = frames_count(film->renderer.options->frames, film->first, film->last);
    for (int32_t frame = film->first; frame <= film->last; frame = frame_after(film, frame))
        if (!render_frame(film, frame, 1 / count, err))
            return false;
    return reel_finish(&film->reel, err);
}

static void report_totals(const Film *film)
{
    const Renderer *r = &film->renderer;
    report_count(film->report, "samples", (double)film->reel.taken * r->options->samples);
    report_count(film->report, "instances", (double)r->scene->instance_count);
    report_count(film->report, "models_decoded", (double)r->scene->store.serial);
    report_count(film->report, "clusters_drawn", (double)film->reel.totals.clusters);
    report_count(film->report, "splats_drawn", (double)film->reel.totals.splats);
}

bool render_film(StreamWriter *writer, Gpu *gpu, Scene *scene, const StreamReader *source,
                 const RenderOptions *options, Report *report, Error *err)
{
    Film film = {
        .renderer = {gpu, scene, options, .world = {gpu, scene, .survey = &film.renderer.survey},
                     .rasteriser = {.gpu = gpu}},
        .reel = {gpu, writer, .history = options->history},
        .report = report,
        .first = scene->first,
        .last = scene->last,
    };
    Renderer *r = &film.renderer;
    const bool ok =
        frames_narrow(&film.first, &film.last, options->frames, source->input->name, err)
        && stream_begin(
            writer,
            &(StreamHead){STREAM_FRAMES, film.first, film.last, .fps = (float)scene->text.fps},
            source->commands, err)
        && reserve_buffers(r, err)
        && survey_scene(&r->survey, scene, (double)options->size.width / options->size.height, true,
                        err)
        && stage_rehearse(scene, &r->survey, err) && render_frames(&film, err)
        && store_drain(&scene->store, err);
    report_totals(&film);

    reel_free(&film.reel);
    lights_free(&r->lights);
    painter_free(&r->painter);
    marcher_free(&r->rasteriser.marcher);
    world_free(&r->world);
    stage_free(&r->now);
    stage_free(&r->before);
    stage_free(&r->instant);
    free(r->trails);
    return ok;
}
