#include "render/painter.h"

#include "base/memory.h"
#include "frame/planes.h"

extern const Shader shader_horizon, shader_paint_prime, shader_paint_instances,
    shader_paint_bunches, shader_paint_strokes, shader_paint_strokes_cut, shader_paint_draw,
    shader_paint_claims, shader_paint_resolve, shader_paint_underlay, shader_sprig_strokes,
    shader_sprig_draw, shader_sprig_resolve;

/* There is room for a part of a stroke at every pixel, and for this many in a small picture. */
enum { LEAST_PARTS = 1 << 22 };

_Static_assert(SCENE_INSTANCE_LIMIT <= 1 << 20, "a claim on the canvas");
_Static_assert(TILE_SIDE == 1 << HORIZON_SHIFT, "the horizon has the same tiles");
_Static_assert(BUNCH_STROKES == PASS_GROUP, "a workgroup takes a bunch");

static bool has_strokes(const Painter *painter)
{
    return painter->book.all.sheets || painter->book.all.sprigs;
}

static bool reserve(Painter *p, Gpu *gpu, ImageSize size, Error *err)
{
    const size_t pixels = image_area(size),
                 tasks = DIVIDE_UP(GREATER(pixels, LEAST_PARTS), PARTS_SHARE);
    const size_t places = pixels + (size_t)quads_along(size.width) * quads_along(size.height);
    const size_t tiles = horizon_tiles(size.width, size.height);
    if (!gpu_reserve(&p->work, gpu, LISTS * sizeof(Work), GPU_LOCAL, "lists of strokes", err)
        || !gpu_reserve(&p->tasks, gpu, (LIST_PARTS + PARTS_SHARE) * tasks * sizeof(Task),
                        GPU_LOCAL, "lists of strokes", err)
        || !gpu_reserve(&p->horizon, gpu, tiles * sizeof(uint32_t), GPU_LOCAL, "tiles", err)
        || !gpu_reserve(&p->hull, gpu, places * sizeof(uint32_t), GPU_LOCAL, "the canvas", err)
        || !gpu_reserve(&p->canvas, gpu, places * sizeof(uint64_t), GPU_LOCAL, "the canvas", err))
        return false;
    p->arguments = (PaintArguments){
        .looks = p->book.buffer.address,
        .work = p->work.address,
        .tasks = p->tasks.address,
        .horizon = p->horizon.address,
        .canvas = p->canvas.address,
        .hull = p->hull.address,
        .list_capacity = (uint)tasks,
    };
    return true;
}

bool painter_set(Painter *painter, World *world, const Moment *moment, ImageSize size, Error *err)
{
    if (!world->scene->painted)
        return true;
    if (!looks_set(&painter->book, world, moment, err)
        || (!painter->work.size && has_strokes(painter)
            && !reserve(painter, world->gpu, size, err)))
        return false;
    painter->arguments.instance_count = (uint)world->scene->instance_count;
    painter->arguments.instances = world->buffer.address;
    return true;
}

static void take_list(const Painter *painter, Gpu *gpu, const Shader *shader,
                      const PaintArguments *a, size_t list)
{
    gpu_run_indirect(gpu, shader, a, sizeof *a, &painter->work, list * sizeof(Work));
}

static void empty_list(const Painter *painter, Gpu *gpu, size_t list)
{
    work_empty(gpu, &painter->work, list * sizeof(Work));
}

/* Culls and draws. The arguments hold a copy of the view. */
static void lay_strokes(const Painter *painter, const World *world, const PaintArguments *a,
                        const View *view, uint features)
{
    const size_t tiles = horizon_tiles(view->width, view->height);
    Gpu *gpu = world->gpu;
    const LookSummary *all = &painter->book.all;
    const DrawArguments hull = {.views = a->views, .horizon = a->horizon};
    const uint kinds = (features & PAINT_CAST) | (all->sprigs ? PAINT_SPRIGS : 0);
    const uint listing = kinds | cut_features(world->all.flags);
    features |= cut_features(world->all.flags & INSTANCE_FADES)
                | (world->all.sheer ? PAINT_SHEER : 0)
                | (view_is_clipped(view) ? PAINT_CLIPPED : 0);
    empty_list(painter, gpu, LIST_RUNS);
    empty_list(painter, gpu, LIST_BUNCHES);
    gpu_run(gpu, &shader_horizon, &hull, sizeof hull, DIVIDE_UP(tiles, CULL_BLOCK));
    gpu_run(gpu, &SHADER_WITH(shader_paint_instances, kinds), a, sizeof *a,
            DIVIDE_UP(a->instance_count, PASS_GROUP));
    take_list(painter, gpu, &SHADER_WITH(shader_paint_bunches, kinds), a, LIST_RUNS);
    if (all->sheets) {
        const Shader *strokes =
            listing & DRAW_CUT ? &shader_paint_strokes_cut : &shader_paint_strokes;
        empty_list(painter, gpu, LIST_PARTS);
        take_list(painter, gpu, &SHADER_WITH(*strokes, listing), a, LIST_BUNCHES);
        take_list(painter, gpu, &SHADER_WITH(shader_paint_draw, features), a, LIST_PARTS);
    }
    if (all->sprigs) {
        empty_list(painter, gpu, LIST_PARTS);
        take_list(painter, gpu, &SHADER_WITH(shader_sprig_strokes, listing), a, LIST_BUNCHES);
        take_list(painter, gpu, &SHADER_WITH(shader_sprig_draw, features | kinds), a, LIST_PARTS);
    }
}

bool painter_cast(Painter *painter, const World *world, const Plates *maps, uint64_t tally,
                  Error *err)
{
    Gpu *gpu = world->gpu;
    uint64_t *cast = &painter->casts[world->omitted != 0];
    if (!has_strokes(painter) || *cast == maps->drawings)
        return true;
    *cast = maps->drawings;
    for (const View *map = maps->views; map < maps->views + maps->count; map++) {
        const size_t tiles = horizon_tiles(map->width, map->height);
        if (!gpu_reserve(&painter->map_view, gpu, sizeof *map, GPU_LOCAL, "views", err)
            || !gpu_reserve(&painter->map_horizon, gpu, tiles * sizeof(uint32_t), GPU_LOCAL,
                            "tiles", err))
            return false;
        PaintArguments a = painter->arguments;
        a.views = painter->map_view.address;
        a.horizon = painter->map_horizon.address;
        a.tally = tally;
        a.omitted = world->omitted;
        gpu_write(gpu, &painter->map_view, 0, map, sizeof *map);
        lay_strokes(painter, world, &a, map, PAINT_CAST);
    }
    return true;
}

void painter_draw(Painter *painter, const World *world, const View *view,
                  const SampleArguments *sample, uint64_t tally)
{
    Gpu *gpu = world->gpu;
    const LookSummary *all = &painter->book.all;
    if (!has_strokes(painter))
        return;
    PaintArguments *a = &painter->arguments;
    a->views = sample->views;
    a->visible = sample->visible;
    a->texels = sample->texels;
    a->lighting = sample->lighting;
    a->tally = tally;
    a->omitted = world->omitted;

    const uint blurred = view->blur > 0 ? PAINT_BLURRED : 0;
    const uint glare = all->underlaid && sample->pass == PASS_BEAUTY ? PAINT_GLARE : 0;
    const size_t across = quads_along(view->width), down = quads_along(view->height);
    gpu_run(gpu, &shader_paint_prime, a, sizeof *a, DIVIDE_UP(across * down, PASS_GROUP));
    lay_strokes(painter, world, a, view, blurred);
    empty_list(painter, gpu, LIST_QUADS);
    empty_list(painter, gpu, LIST_PIXELS);
    gpu_run(gpu, &shader_paint_claims, a, sizeof *a,
            DIVIDE_UP(DIVIDE_UP(across, RUN_QUADS) * down, PASS_GROUP));
    if (all->sprigs)
        take_list(painter, gpu,
                  &SHADER_WITH(shader_sprig_resolve,
                               PAINT_SPRIGS | cut_features(world->all.flags & INSTANCE_FADES)),
                  a, LIST_PIXELS);
    if (all->sheets) {
        take_list(painter, gpu, &SHADER_WITH(shader_paint_resolve, blurred | glare | PAINT_QUADS),
                  a, LIST_QUADS);
        take_list(painter, gpu, &SHADER_WITH(shader_paint_resolve, blurred | glare), a,
                  LIST_PIXELS);
    }
}

void painter_underlay(const Painter *painter, Gpu *gpu, const View *view)
{
    const LookSummary *all = &painter->book.all;
    if (all->underlaid || all->sprigs)
        gpu_run(gpu, &SHADER_WITH(shader_paint_underlay, all->sprigs ? PAINT_SPRIGS : 0),
                &painter->arguments, sizeof painter->arguments,
                horizon_tiles(view->width, view->height));
}

void painter_free(Painter *painter)
{
    looks_free(&painter->book);
}
