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
    if (plates->buffer.size == size_before && plates->drawn_version == world->version
        && plates->drawn_count == plates->count
        && SAME_BYTES(plates->drawn, plates->views, plates->count))
        return true;

    memcpy(plates->drawn, plates->views, plates->count * sizeof(View));
    plates->drawn_count = plates->count;
    plates->drawn_version = world->version;
    plates->drawings++;
    gpu_fill(world->gpu, &plates->buffer, 0, plates->bytes, kind == PLATE_MARKS ? UINT32_MAX : 0);
    return (kind == PLATE_VOXELS ? draw_voxels
            : kind == PLATE_MARKS
                ? draw_discs
                : draw_paraboloids)(rasteriser, world, plates->views, plates->count, err)
           && gpu_submit(NULL, world->gpu, err);
}

void plates_free(Plates *plates)
{
    free(plates->views);
    free(plates->drawn);
    *plates = (Plates){0};
}
