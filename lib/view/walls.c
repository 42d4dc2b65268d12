#include "view/walls.h"

#include "base/memory.h"

extern const Shader shader_draw_walls;

/* The part of the model that the fronts leave. */
static Box revealed_box(const Druse *druse)
{
    const Bulk *bulk = &druse->bulk;
    const Axes axes = druse->to_cells;
    const vec3 units = {1 / length(axes.x), 1 / length(axes.y), 1 / length(axes.z)};
    const Front fronts[] = {druse->now, druse->earlier};
    Box box = BOX_EMPTY;
    for (const Front *front = fronts; front < fronts + COUNT_OF(fronts); front++) {
        const vec3 centre = mul3(axes_project(axes, front->centre), mul3(units, units));
        const vec3 reach = scale3(units, front->reveal + CELL_REACH);
        box = box_with(box_with(box, sub3(centre, reach)), add3(centre, reach));
    }
    return box_overlap(box, (Box){bulk->first, add3(bulk->first, scale3(bulk->size, bulk->voxel))});
}

static void draw_one(const Marcher *m, const World *world, const View *view, size_t guise,
                     uint32_t features)
{
    const uint number = world->wearers[guise];
    const Box box = revealed_box(&world->guises[guise].druse);
    Sighting seen = {.last = (view->height - 1) << 16 | (view->width - 1)};
    if (box_is_empty(box)
        || !(features & DRAW_PARABOLOIDS || march_sight(&seen, world, view, number, box)))
        return;
    const WallArguments arguments = {
        .views = m->view.address,
        .instance = world->buffer.address + number * sizeof(Instance),
        .guise = world->buffer.address + (uint64_t)world->instances[number].guise * GUISE_UNIT,
        .number = number,
        .first = seen.first,
        .last = seen.last,
    };
    const uint span = seen.last - seen.first;
    features |= cut_features(world->instances[number].flags & ~INSTANCE_SWEPT);
    gpu_run(world->gpu, &SHADER_WITH(shader_draw_walls, features), &arguments, sizeof arguments,
            (size_t)((span & 0xffffu) / WALL_TILE + 1) * ((span >> 16) / WALL_TILE + 1));
}

bool walls_draw(Marcher *m, const World *world, const View *view, uint32_t features, Error *err)
{
    if (!(world->all.flags & INSTANCE_SWEPT))
        return true;
    if (!gpu_reserve(&m->view, world->gpu, sizeof *view, GPU_LOCAL, "a view", err))
        return false;
    gpu_write(world->gpu, &m->view, 0, view, sizeof *view);
    for (size_t i = 0; i < world->guise_count; i++) {
        const uint32_t number = world->wearers[i];
        if (number - world->all.first < world->all.count
            && world->instances[number].flags & INSTANCE_SWEPT)
            draw_one(m, world, view, i, features);
    }
    return true;
}
