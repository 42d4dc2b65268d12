/* One sample: set the world and its lights to an instant, draw it, and shade it. */
#include "render/camera.h"
#include "render/renderer.h"

static bool set_lights(Renderer *r, const Stage *stage, const View *camera, Error *err)
{
    const LightsRequest request = {stage, &r->world, camera,
                                   .sky_only = r->options->pass == PASS_AO};
    return (r->options->pass != PASS_BEAUTY && r->options->pass != PASS_AO)
           || (lights_set(&r->lights, &r->rasteriser, &request, err)
               && painter_cast(&r->painter, &r->world, &r->lights.shadows,
                               r->rasteriser.tally.address, err));
}

/* Once a picture, by the lights of its own moment, whatever the shutter. */
static bool set_fog(Renderer *r, int32_t number, const View *camera, Error *err)
{
    const bool blurred = r->now.camera.shutter > 0 || r->now.camera.aperture > 0;
    return r->scene->fog_count == 0 || r->options->pass != PASS_BEAUTY
           || (set_lights(r, &r->now, camera, err)
               && veil_set_fog(&r->veil, &r->lights, &r->world, camera, blurred, number, err));
}

/* Moves all but the fog to the part of the shutter's time that a sample takes. */
static bool set_instant(Renderer *r, const Shot *shot, int32_t number, uint32_t serial, Error *err)
{
    const double offset = r->now.camera.shutter * (camera_draws(serial).instant - 0.5);
    const Moment instant = stage_moment(r->scene, shot, number, offset);
    if (!stage_set(&r->instant, r->scene, &r->survey, &instant, err)
        || !world_set(&r->world, &instant, err)
        || !painter_set(&r->painter, &r->world, &instant, r->options->size, err))
        return false;
    air_hold_fog(&r->instant.air, &r->now.air);
    return true;
}

static View view_for(const Renderer *r, const Camera *camera, uint32_t serial, bool still)
{
    /* Where things move, history may be dropped, so each picture must cover the lens by itself. */
    const uint32_t sharers = still ? renderer_image_samples(r) : (uint32_t)r->options->samples;
    View view = camera_sample(camera, &r->world, r->options->size, serial, sharers);
    view.target = r->marks.address;
    if (r->options->no_cull)
        view.detail = view.facing = 0;
    return view;
}

static bool draw_and_shade(Renderer *r, const Ground *ground, const View *view, int index,
                           Error *err)
{
    gpu_fill(r->gpu, &r->marks, 0, image_area(r->options->size) * sizeof(uint64_t), UINT32_MAX);
    if ((r->options->pass == PASS_BEAUTY && !crevices_set(&r->crevices, &r->world, err))
        || !veil_aim(&r->veil, &r->lights, r->gpu, view, err)
        || !draw_camera(&r->rasteriser, &r->world, view, err))
        return false;
    shade_sample(r, ground, view, index);
    return gpu_submit(NULL, r->gpu, err);
}

bool sample_render(Renderer *r, const Shot *shot, int32_t number, int index, const View *camera,
                   bool still, Error *err)
{
    const uint32_t serial =
        (uint32_t)(number - 1) * (uint32_t)r->options->samples + (uint32_t)index;
    const bool first = index == 0, open = r->now.camera.shutter > 0;
    const Stage *stage = open ? &r->instant : &r->now;
    if ((first && !set_fog(r, number, camera, err))
        || (open && !set_instant(r, shot, number, serial, err))
        || ((first || open) && !set_lights(r, stage, camera, err)))
        return false;
    const View view = view_for(r, &stage->camera, serial, still);
    return draw_and_shade(r, &stage->ground, &view, index, err);
}
