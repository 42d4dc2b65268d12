/* Which pictures a film needs, and in what order each is made. */
#include "base/memory.h"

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
    size_t views;       /* in all pictures */
    double done, share; /* of the whole job: so far, and for each sample of this frame */
} Film;

int render_usual_history(int samples)
{
    return DIVIDE_UP(USUAL_SAMPLES, samples) - 1;
}

static bool found_realms(Renderer *r, Error *err)
{
    const Worlds *worlds = r->scene->worlds;
    const ImageSize size = r->options->size;
    r->realms = memory_zeroed(worlds->count, sizeof *r->realms, err);
    bool ok = r->realms
              && survey_worlds(r->surveys, r->scene, (double)size.width / size.height, true, err);
    for (uint32_t i = 0; ok && i < worlds->count; i++) {
        r->realms[i].world =
            (World){r->gpu, worlds->scenes[i], &r->surveys[i], .residents = &r->residents};
        r->worlds[i] = &r->realms[i].world;
        ok = journey_plan(&r->realms[i].journey, worlds->scenes[i], r->surveys, err);
    }
    return ok;
}

static void renderer_free(Renderer *r)
{
    for (uint32_t i = 0; r->realms && i < r->scene->worlds->count; i++)
        realm_free(&r->realms[i]);
    for (size_t i = 0; i < OUTLOOK_LIMIT && r->outlooks[i]; i++) {
        free(r->outlooks[i]->fades.list);
        free(r->outlooks[i]);
    }
    marcher_free(&r->rasteriser.marcher);
    residents_free(&r->residents);
    free(r->realms);
}

static Picture describe(const Film *film, bool lead_in)
{
    const Renderer *r = &film->renderer;
    const Change *change = &r->change;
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
                .depth_scale = (float)(planes_depth_scale(r) * r->whereabouts.units[NOW]),
            },
        .backdrop = r->outlooks[0]->backdrop_size,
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
    if (!plan_picture(r, film->shot, number, err))
        return false;
    film->views += r->outlook_count;
    for (int i = 0; i < r->options->samples; i++) {
        if (!sample_render(r, i, err))
            return false;
        report_progress(film->report, 0.99 * (film->done += film->share));
    }

    const Picture picture = describe(film, number < frame);
    const Exposure *exposure = reel_take(&film->reel, &picture, frame, err);
    film->run++;
    return exposure && planes_render(r, &picture, &exposure->buffer, err)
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
                                 ? scene->store->assets->unread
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
    report_count(film->report, "views", (double)film->views * r->options->samples);
    report_count(film->report, "instances", (double)r->scene->instance_count);
    report_count(film->report, "models_decoded", (double)r->scene->store->serial);
    for (uint32_t i = 0; r->realms && i < r->scene->worlds->count; i++)
        report_count(film->report, "shadows_drawn", (double)r->realms[i].lights.shadows.drawings);
    report_count(film->report, "clusters_drawn", (double)film->reel.totals.clusters);
    report_count(film->report, "splats_drawn", (double)film->reel.totals.splats);
}

bool render_film(StreamWriter *writer, Gpu *gpu, Scene *scene, const StreamReader *source,
                 const RenderOptions *options, Report *report, Error *err)
{
    Film film = {
        .renderer = {gpu, scene, options, .rasteriser = {.gpu = gpu}},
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
        && found_realms(r, err) && render_frames(&film, err) && store_drain(scene->store, err);
    report_totals(&film);

    reel_free(&film.reel);
    renderer_free(r);
    return ok;
}
