/* A parallel view from above finds the voxels that surfaces pass through at the waterline, and
 * three passes turn them into distances. So what only hangs over the water makes no shore. */
#include "effects/shore.h"

#include "base/memory.h"

extern const Shader shader_shore;

/* In wavelengths. Cells are larger only where there would be too many along a side. */
static const float CELL = SHORE_REACH / SHORE_CELLS, MOST_CELLS = 1024;
/* The voxels reach this many cells above the water. */
static const float FREEBOARD = 0.7f;

static Affine frame_of(const Opening *sheet)
{
    const double unit = sheet->water.wavelength;
    const Point x = point_scale(point_unit(sheet->place.x), unit);
    return (Affine){x, {0, unit, 0}, {-x.z, 0, x.x}, sheet->place.at};
}

Transform shore_to_waves(const Opening *sheet, const World *world)
{
    const Affine frame = frame_of(sheet);
    return world_to_own(world, &frame);
}

/* In the waves' space: the part of the sheet that anything comes near in the whole film. */
static Box coast_of(const Opening *sheet, const World *world)
{
    const Affine frame = frame_of(sheet), inverse = affine_inverse(&frame);
    const Point x = affine_turn(&inverse, sheet->place.x),
                z = affine_turn(&inverse, sheet->place.z);
    const vec3 half = point_narrow((Point){fabs(x.x) + fabs(z.x), 0, fabs(z.z)});
    const vec3 centre = point_narrow(affine_apply(&inverse, world->survey->centre));
    const float radius = (float)(world->survey->radius / sheet->water.wavelength);
    return box_overlap(box_grown((Box){scale3(half, -1), half}, SHORE_REACH / 4),
                       box_grown((Box){centre, centre}, radius + SHORE_REACH));
}

static ShoreMap map_over(Box coast)
{
    const vec3 size = box_size(coast);
    const float cell = maxf(CELL, maxf(size.x, size.z) / MOST_CELLS);
    return (ShoreMap){.corner = {coast.min.x, coast.min.z},
                      .cell = cell,
                      .width = 4 * (uint)(size.x / cell / 4 + 1),
                      .height = 4 * (uint)(size.z / cell / 4 + 1)};
}

static View view_of(const ShoreMap *map, const Opening *sheet, const World *world)
{
    const Affine frame = frame_of(sheet);
    const Point corner = {map->corner.x, FREEBOARD * map->cell, map->corner.y};
    const float cell = map->cell * (float)sheet->water.wavelength;
    return (View){
        .axes = {point_narrow(point_unit(frame.x)), point_narrow(point_unit(frame.z)), {0, -1, 0}},
        .eye = world_point(world, affine_apply(&frame, corner)),
        .parallel = 1,
        .focal = 1 / cell,
        .centre = {-0.5f, -0.5f},
        .width = map->width,
        .height = map->height,
        .far = 4 * cell,
        .depth_scale = 1 / (4 * cell),
        .detail = 0.7f,
    };
}

static void measure(const Shore *shore, Gpu *gpu)
{
    const ShoreMap *map = &shore->map;
    const uint64_t stages[] = {shore->slab.views->target, shore->cells.address,
                               shore->spare.address, shore->cells.address};
    for (uint32_t pass = 0; pass < SHORE_PASSES; pass++) {
        const ShoreArguments arguments = {stages[pass], stages[pass + 1], map->width, map->height};
        gpu_run(gpu, &SHADER_WITH(shader_shore, pass), &arguments, sizeof arguments,
                (size_t)DIVIDE_UP(map->width, SHORE_GROUP) * map->height);
    }
}

bool shore_set(Shore *shore, Rasteriser *rasteriser, const Opening *sheet, const World *world,
               Error *err)
{
    const Box coast = coast_of(sheet, world), all = world->all.box;
    const float level = world_point(world, sheet->place.at).y;
    shore->map = (ShoreMap){0};
    if (sheet->water.waves * sheet->water.shore == 0 || box_is_empty(coast) || box_is_empty(all)
        || level < all.min.y - CELL * sheet->water.wavelength || level > all.max.y)
        return true;

    shore->map = map_over(coast);
    const size_t cells = (size_t)shore->map.width * shore->map.height;
    const uint64_t drawings = shore->slab.drawings;
    plates_begin(&shore->slab);
    if (!gpu_reserve(&shore->cells, world->gpu, cells * sizeof(uint32_t), GPU_LOCAL, "shores", err)
        || !gpu_reserve(&shore->spare, world->gpu, cells * sizeof(float), GPU_LOCAL, "shores", err)
        || !plates_add(&shore->slab, view_of(&shore->map, sheet, world), cells / 16, err)
        || !plates_draw(&shore->slab, PLATE_VOXELS, rasteriser, world, err))
        return false;
    shore->map.cells = shore->cells.address;
    if (shore->slab.drawings != drawings)
        measure(shore, world->gpu);
    return true;
}
