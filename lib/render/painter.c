#include "render/painter.h"

#include "base/memory.h"
#include "frame/planes.h"

extern const Shader shader_horizon, shader_paint_prime, shader_paint_instances,
    shader_paint_bunches, shader_paint_strokes, shader_paint_draw, shader_paint_resolve,
    shader_paint_underlay;

/* There is room for a part of a stroke at every pixel, and for this many in a small picture. */
enum { LEAST_PARTS = 1 << 22 };

_Static_assert(SCENE_INSTANCE_LIMIT <= 1 << 20, "a claim on the canvas");
_Static_assert(TILE_SIDE == 1 << HORIZON_SHIFT, "the horizon has the same tiles");
_Static_assert(BUNCH_STROKES == PASS_GROUP, "a workgroup takes a bunch");

static bool reserve(Painter *p, Gpu *gpu, ImageSize size, Error *err)
{
    const size_t pixels = image_area(size), tasks = GREATER(pixels, LEAST_PARTS) / PARTS_SHARE;
    p->tiles = (size_t)DIVIDE_UP(size.width, TILE_SIDE) * DIVIDE_UP(size.height, TILE_SIDE);
    if (!gpu_reserve(&p->work, gpu, LISTS * sizeof(Work), GPU_LOCAL, "lists of strokes", err)
        || !gpu_reserve(&p->tasks, gpu, (LIST_PARTS + PARTS_SHARE) * tasks * sizeof(Task),
                        GPU_LOCAL, "lists of strokes", err)
        || !gpu_reserve(&p->horizon, gpu, p->tiles * sizeof(uint32_t), GPU_LOCAL, "tiles", err)
        || !gpu_reserve(&p->hull, gpu, pixels * sizeof(uint32_t), GPU_LOCAL, "the canvas", err)
        || !gpu_reserve(&p->canvas, gpu, pixels * sizeof(uint64_t), GPU_LOCAL, "the canvas", err))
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

bool painter_set(Painter *painter, const World *world, const Moment *moment, ImageSize size,
                 Error *err)
{
    if (!world->scene->painted)
        return true;
    if (!looks_set(&painter->book, world, moment, err)
        || (!painter->tiles && painter->book.all.bunches > 0
            && !reserve(painter, world->gpu, size, err)))
        return false;
    painter->arguments.instance_count = (uint)world->scene->instance_count;
    return true;
}

void painter_draw(Painter *painter, const World *world, const View *view,
                  const SampleArguments *sample, uint64_t tally)
{
    Gpu *gpu = world->gpu;
    if (painter->book.all.bunches == 0)
        return;
    PaintArguments *a = &painter->arguments;
    a->views = sample->views;
    a->instances = sample->instances;
    a->visible = sample->visible;
    a->texels = sample->texels;
    a->lighting = sample->lighting;
    a->tally = tally;

    const uint blurred = view->blur > 0 ? PAINT_BLURRED : 0;
    const bool glares = painter->book.all.underlaid && sample->pass == PASS_BEAUTY;
    const DrawArguments hull = {.views = a->views, .horizon = a->horizon};
    const Work none = {groups_for(0), 0}, empty[LISTS] = {none, none, none};
    const Shader *const takers[LISTS] = {
        &shader_paint_bunches, &shader_paint_strokes,
        &SHADER_WITH(shader_paint_draw, blurred | (world->all.sheer ? PAINT_SHEER : 0))};
    gpu_write(gpu, &painter->work, 0, empty, sizeof empty);
    gpu_run(gpu, &shader_horizon, &hull, sizeof hull, DIVIDE_UP(painter->tiles, CULL_BLOCK));
    gpu_run(gpu, &shader_paint_prime, a, sizeof *a, painter->tiles);
    gpu_run(gpu, &shader_paint_instances, a, sizeof *a, DIVIDE_UP(a->instance_count, PASS_GROUP));
    for (size_t list = 0; list < LISTS; list++)
        gpu_run_indirect(gpu, takers[list], a, sizeof *a, &painter->work, list * sizeof(Work));
    gpu_run(gpu, &SHADER_WITH(shader_paint_resolve, blurred | (glares ? PAINT_GLARE : 0)), a,
            sizeof *a, painter->tiles);
}

void painter_underlay(const Painter *painter, Gpu *gpu)
{
    if (painter->book.all.underlaid)
        gpu_run(gpu, &shader_paint_underlay, &painter->arguments, sizeof painter->arguments,
                painter->tiles);
}

void painter_free(Painter *painter)
{
    looks_free(&painter->book);
}
