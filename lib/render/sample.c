/* One sample: draw, find each pixel's surface, light it, and add it to the sums. */
#include "base/memory.h"
#include "render/camera.h"
#include "render/renderer.h"

extern const Shader shader_mark_ground, shader_list_tiles, shader_resolve_splats,
    shader_resolve_bricks;
extern const Shader shader_shade_beauty, shader_shade_openness, shader_shade_data;

/* Past this many samples, pixels pool their sky rays less, and at twice as many not at all. */
enum { POOLED_SAMPLES = 128 };

static uint32_t samples_in_image(const RenderOptions *options)
{
    return (uint32_t)(options->samples * (options->history + 1));
}

static const Shader *shader_for(Pass pass)
{
    return pass == PASS_BEAUTY ? &shader_shade_beauty
           : pass == PASS_AO   ? &shader_shade_openness
                               : &shader_shade_data;
}

static SampleArguments arguments_for(const Renderer *r, const Ground *ground)
{
    return (SampleArguments){
        .views = r->views.address,
        .instances = r->world.buffer.address,
        .visible = r->rasteriser.visible.address,
        .lighting = r->lights.buffer.address,
        .tile_work = r->tile_work.address,
        .tiles = r->tiles.address,
        .texels = r->texels.address,
        .occlusions = r->crevices.table.address,
        .sums = r->sums.address,
        .fog = r->veil.froxels.grid,
        .sieves = r->veil.sieves.address,
        .ground_colour = point_narrow(ground->colour),
        .ground_height = world_point(&r->world, (Point){0, ground->height, 0}).y,
        .ground_owner = OWNER_GROUND | (ground->kind == GROUND_SHADOWS ? OWNER_SHADOWS_ONLY : 0),
        .changing_count = (uint)r->scene->changing_count,
        .pass = r->options->pass,
        .pooling = clampf(2 - (float)samples_in_image(r->options) / POOLED_SAMPLES, 0, 1),
    };
}

static void shade(Renderer *r, const Stage *stage, const View *view, int index)
{
    const SampleArguments arguments = arguments_for(r, &stage->ground);
    const size_t tiles = (size_t)tiles_along(view->width) * tiles_along(view->height);
    const Work none = {groups_for(0), 0};
    gpu_write(r->gpu, &r->views, VIEW_SAMPLE * sizeof *view, view, sizeof *view);
    gpu_write(r->gpu, &r->tile_work, 0, &none, sizeof none);

    if (stage->ground.kind == GROUND_MATTE
        || (stage->ground.kind == GROUND_SHADOWS && r->options->pass == PASS_BEAUTY))
        gpu_run(r->gpu, &shader_mark_ground, &arguments, sizeof arguments, tiles);
    painter_draw(&r->painter, &r->world, view, &arguments, r->rasteriser.tally.address);
    gpu_run(r->gpu, &shader_list_tiles, &arguments, sizeof arguments, DIVIDE_UP(tiles, PASS_GROUP));
    if (r->world.all.marched < r->scene->instance_count)
        gpu_run_indirect(r->gpu,
                         &SHADER_WITH(shader_resolve_splats,
                                      r->scene->instance_count > 1 ? RESOLVE_MANY_INSTANCES : 0),
                         &arguments, sizeof arguments, &r->tile_work, 0);
    if (r->world.all.marched > 0)
        gpu_run_indirect(r->gpu,
                         &SHADER_WITH(shader_resolve_bricks,
                                      march_features(&r->world)
                                          | (r->lights.features & LIGHT_LAMPS ? MARCH_LAMPS : 0)),
                         &arguments, sizeof arguments, &r->tile_work, 0);
    crevices_resolve(&r->crevices, r->gpu, &arguments, &r->tile_work);
    painter_underlay(&r->painter, r->gpu);
    gpu_run_indirect(
        r->gpu, &SHADER_WITH(*shader_for(r->options->pass), r->lights.features | r->veil.features),
        &arguments, sizeof arguments, &r->tile_work, 0);
    veil_draw(&r->veil, &r->lights, r->gpu, view, &arguments, index);
}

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

bool sample_render(Renderer *r, const Shot *shot, int32_t number, int index, const View *camera,
                   bool still, Error *err)
{
    const RenderOptions *options = r->options;
    const uint32_t serial = (uint32_t)(number - 1) * (uint32_t)options->samples + (uint32_t)index;
    const double shutter = r->now.camera.shutter;
    const Stage *stage = shutter > 0 ? &r->instant : &r->now;
    if (index == 0 && !set_fog(r, number, camera, err))
        return false;
    if (shutter > 0) {
        const Moment instant =
            stage_moment(r->scene, shot, number, shutter * (camera_draws(serial).instant - 0.5));
        if (!stage_set(&r->instant, r->scene, &r->survey, &instant, err)
            || !world_set(&r->world, &instant, err)
            || !painter_set(&r->painter, &r->world, &instant, options->size, err))
            return false;
        air_hold_fog(&r->instant.air, &r->now.air);
    }
    if ((shutter > 0 || index == 0) && !set_lights(r, stage, camera, err))
        return false;

    /* Where things move, history may be dropped, so each picture must cover the lens by itself. */
    const uint32_t sharers = still ? samples_in_image(options) : (uint32_t)options->samples;
    View view = camera_sample(&stage->camera, &r->world, options->size, serial, sharers);
    view.target = r->marks.address;
    if (options->no_cull)
        view.detail = view.facing = 0;
    gpu_fill(r->gpu, &r->marks, 0, image_area(options->size) * sizeof(uint64_t), UINT32_MAX);
    if ((options->pass == PASS_BEAUTY && !crevices_set(&r->crevices, &r->world, err))
        || !veil_aim(&r->veil, &r->lights, r->gpu, &view, err)
        || !draw_camera(&r->rasteriser, &r->world, &view, err))
        return false;
    shade(r, stage, &view, index);
    return gpu_submit(NULL, r->gpu, err);
}
