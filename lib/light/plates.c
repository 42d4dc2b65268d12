#include "light/plates.h"

#include "base/memory.h"

void plates_begin(Plates *plates)
{
    plates->count = plates->bytes = 0;
}

bool plates_add(Plates *plates, View view, size_t words, Error *err)
{
    if (!RESERVE(plates->views, plates->capacity, plates->count + 1, err))
        return false;
    view.target = plates->bytes;
    plates->views[plates->count++] = view;
    plates->bytes += words * sizeof(uint64_t);
    return true;
}

static bool draw_kind(const Plates *plates, PlateKind kind, Rasteriser *rasteriser,
                      const World *world, Error *err)
{
    return (kind == PLATE_VOXELS ? draw_voxels
            : kind == PLATE_MARKS
                ? draw_discs
                : draw_paraboloids)(rasteriser, world, plates->views, plates->count, err)
           && gpu_submit(NULL, world->gpu, err);
}

static bool draw_afresh(const Plates *plates, PlateKind kind, Rasteriser *rasteriser,
                        const World *world, Error *err)
{
    gpu_fill(world->gpu, &plates->buffer, 0, plates->bytes, kind == PLATE_MARKS ? UINT32_MAX : 0);
    return draw_kind(plates, kind, rasteriser, world, err);
}

/* A finished grid of voxels cannot be drawn over, nor can marks by a crowd. */
static bool is_drawn_in_parts(PlateKind kind, const World *world)
{
    const size_t changing = world->scene->changing_count;
    return world->scene->first < world->scene->last && changing > 0 && world->constant.count > 0
           && (kind == PLATE_PARABOLOIDS || (kind == PLATE_MARKS && changing < DRAW_CROWD));
}

/* What never changes is kept for as long as the views are, and the rest drawn over a copy. */
static bool draw_parts(Plates *plates, PlateKind kind, bool same_views, Rasteriser *rasteriser,
                       const World *world, Error *err)
{
    const World constant = world_constant_part(world), changing = world_changing_part(world);
    if (same_views) {
        gpu_copy(world->gpu, &plates->buffer, 0, &plates->constant, 0, plates->bytes);
    } else {
        if (!gpu_reserve(&plates->constant, world->gpu, plates->bytes, GPU_LOCAL, "shadows", err)
            || !draw_afresh(plates, kind, rasteriser, &constant, err))
            return false;
        gpu_copy(world->gpu, &plates->constant, 0, &plates->buffer, 0, plates->bytes);
    }
    return draw_kind(plates, kind, rasteriser, &changing, err);
}

bool plates_draw(Plates *plates, PlateKind kind, Rasteriser *rasteriser, const World *world,
                 Error *err)
{
    const size_t size_before = plates->buffer.size;
    if (plates->count == 0)
        return true;
    if (!gpu_reserve(&plates->buffer, world->gpu, plates->bytes, GPU_LOCAL,
                     kind == PLATE_VOXELS ? "voxels" : "shadows", err)
        || !RESERVE(plates->drawn, plates->drawn_capacity, plates->count, err))
        return false;
    for (size_t i = 0; i < plates->count; i++)
        plates->views[i].target += plates->buffer.address;
    const bool same_views = plates->buffer.size == size_before
                            && plates->drawn_count == plates->count
                            && SAME_BYTES(plates->drawn, plates->views, plates->count);
    if (same_views && plates->drawn_version == world->version)
        return true;

    memcpy(plates->drawn, plates->views, plates->count * sizeof(View));
    plates->drawn_count = plates->count;
    plates->drawn_version = world->version;
    plates->drawings++;
    return is_drawn_in_parts(kind, world)
               ? draw_parts(plates, kind, same_views, rasteriser, world, err)
               : draw_afresh(plates, kind, rasteriser, world, err);
}

void plates_free(Plates *plates)
{
    free(plates->views);
    free(plates->drawn);
    *plates = (Plates){0};
}
