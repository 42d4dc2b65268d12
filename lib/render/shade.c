/* From a sample's marks to its light: finds each pixel's surface, lights it, and adds it to the
 * sums. */
#include "base/memory.h"
#include "render/renderer.h"

extern const Shader shader_mark_ground, shader_list_tiles, shader_resolve_splats,
    shader_resolve_bricks;
extern const Shader shader_shade_beauty, shader_shade_openness, shader_shade_data;

/* Past this many samples, pixels pool their sky rays less, and at twice as many not at all. */
enum { POOLED_SAMPLES = 128 };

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
        .pooling = clampf(2 - (float)renderer_image_samples(r) / POOLED_SAMPLES, 0, 1),
    };
}

static void run_on_listed_tiles(const Renderer *r, const Shader *shader, uint32_t features,
                                const SampleArguments *arguments)
{
    gpu_run_indirect(r->gpu, &SHADER_WITH(*shader, features), arguments, sizeof *arguments,
                     &r->tile_work, 0);
}

/* Adds the ground and the strokes to the marks, and lists the tiles that hold any. */
static void finish_marks(Renderer *r, const Ground *ground, const View *view,
                         const SampleArguments *arguments)
{
    const size_t tiles = (size_t)tiles_along(view->width) * tiles_along(view->height);
    const Work none = {groups_for(0), 0};
    gpu_write(r->gpu, &r->views, VIEW_SAMPLE * sizeof *view, view, sizeof *view);
    gpu_write(r->gpu, &r->tile_work, 0, &none, sizeof none);
    if (ground->kind == GROUND_MATTE
        || (ground->kind == GROUND_SHADOWS && r->options->pass == PASS_BEAUTY))
        gpu_run(r->gpu, &shader_mark_ground, arguments, sizeof *arguments, tiles);
    painter_draw(&r->painter, &r->world, view, arguments, r->rasteriser.tally.address);
    gpu_run(r->gpu, &shader_list_tiles, arguments, sizeof *arguments, DIVIDE_UP(tiles, PASS_GROUP));
}

static void resolve_surfaces(const Renderer *r, const SampleArguments *arguments)
{
    const size_t instances = r->scene->instance_count, marched = r->world.all.marched;
    const uint32_t lamps = r->lights.features & LIGHT_LAMPS ? MARCH_LAMPS : 0;
    if (marched < instances)
        run_on_listed_tiles(r, &shader_resolve_splats, instances > 1 ? RESOLVE_MANY_INSTANCES : 0,
                            arguments);
    if (marched > 0)
        run_on_listed_tiles(r, &shader_resolve_bricks, march_features(&r->world) | lamps,
                            arguments);
    crevices_resolve(&r->crevices, r->gpu, arguments, &r->tile_work);
    painter_underlay(&r->painter, r->gpu);
}

void shade_sample(Renderer *r, const Ground *ground, const View *view, int index)
{
    const SampleArguments arguments = arguments_for(r, ground);
    finish_marks(r, ground, view, &arguments);
    resolve_surfaces(r, &arguments);
    run_on_listed_tiles(r, shader_for(r->options->pass), r->lights.features | r->veil.features,
                        &arguments);
    veil_draw(&r->veil, &r->lights, r->gpu, view, &arguments, index);
}
