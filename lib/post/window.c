#include "post/window.h"

extern const Shader shader_link;

static bool upload(GpuBuffer *buffer, const uint8_t *bytes, size_t size, const char *name, Gpu *gpu,
                   Error *err)
{
    if (!gpu_reserve(buffer, gpu, size, GPU_LOCAL, name, err))
        return false;
    gpu_write(gpu, buffer, 0, bytes, size);
    return true;
}

static size_t alpha_offset(const Picture *picture)
{
    return picture->offsets[PLANE_ALPHA] - picture->offsets[PLANE_COLOUR];
}

/* Links a layer by the newest picture's planes. An older layer is still, and then only the picture
 * straight after it can care what depth it had. `before` is NULL unless it moved. */
static bool link_layer(Window *window, uint32_t age, const PictureHeader *before, Gpu *gpu,
                       Error *err)
{
    const Picture *picture = &window->picture;
    const Grid grid = grid_of(picture_size(picture));
    Layer *layer = &window->layers[age];
    if (!gpu_reserve(&layer->links, gpu, grid_cells(grid) * sizeof(uint64_t), GPU_LOCAL, "history",
                     err))
        return false;
    const LinkArguments arguments = {
        .links = layer->links.address,
        .links_before = before ? layer[1].links.address : 0,
        .alphas = window_past(window, age).alphas,
        .depths = window->planes[PLANE_DEPTH].address,
        .motions = window->planes[PLANE_MOTION].address,
        .approaches = window->planes[PLANE_APPROACH].address,
        .weights = window->planes[PLANE_WEIGHT].address,
        .grid = grid,
        .scale_stops = log2f(picture->header.depth_scale),
        .scale_stops_before = before ? log2f(before->depth_scale) : 0,
        .moves = before != NULL,
        .has_weights = before && picture->sizes[PLANE_WEIGHT],
    };
    grid_run(gpu, &shader_link, &arguments, sizeof arguments, grid, QUAD, 1);
    layer->is_linked = true;
    return true;
}

bool window_link(Window *window, Gpu *gpu, Error *err)
{
    for (uint32_t age = 0; age <= window->picture.header.history; age++)
        if (!window->layers[age].is_linked && !link_layer(window, age, NULL, gpu, err))
            return false;
    return true;
}

bool window_add(Window *window, const Picture *picture, const uint8_t *bytes, Gpu *gpu, Error *err)
{
    const PictureHeader before = window->picture.header;
    const uint32_t history = picture->header.history;
    const bool moves = history > 0 && !(picture->header.flags & PICTURE_STILL);
    if (moves && !window_link(window, gpu, err))
        return false;

    Layer *layers = window->layers;
    const Layer spare = layers[history];
    memmove(layers + 1, layers, history * sizeof *layers);
    layers[0] = (Layer){spare.planes, spare.links, .is_still = !moves};
    window->picture = *picture;

    bool ok = upload(&layers->planes, bytes + picture->offsets[PLANE_COLOUR],
                     alpha_offset(picture) + picture->sizes[PLANE_ALPHA], "history", gpu, err);
    for (Plane plane = 0; ok && plane < PLANE_COUNT; plane++)
        if (plane != PLANE_COLOUR && plane != PLANE_ALPHA && picture->sizes[plane])
            ok = upload(&window->planes[plane], bytes + picture->offsets[plane],
                        picture->sizes[plane], plane_name(plane), gpu, err);
    return ok && (!moves || link_layer(window, 0, &before, gpu, err));
}

/* What moved before the oldest picture does not count. */
bool window_is_still(const Window *window)
{
    for (uint32_t age = 0; age < window->picture.header.history; age++)
        if (!window->layers[age].is_still)
            return false;
    return true;
}

Past window_past(const Window *window, uint32_t age)
{
    const Layer *layer = &window->layers[age];
    return (Past){layer->planes.address, layer->planes.address + alpha_offset(&window->picture),
                  layer->links.address};
}
