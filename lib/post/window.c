#include "post/window.h"

extern const Shader shader_link;

/* For each sample in a picture: the more it has, the less it needs a doubtful past. */
static const float OUTLINE_TRUST = 0.85f;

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

/* Links a layer by the newest picture's planes. An older one that has no links is still, and so is
 * the one after it, so its depths are never looked at. */
static bool link_layer(Window *window, uint32_t age, Gpu *gpu, Error *err)
{
    const Picture *picture = &window->picture;
    const Grid grid = grid_of(picture_size(picture));
    Layer *layer = &window->layers[age];
    if (!gpu_reserve(&layer->links, gpu, grid_cells(grid) * sizeof(uint64_t), GPU_LOCAL, "history",
                     err))
        return false;
    const LinkArguments arguments = {
        .links = layer->links.address,
        .alphas = window_past(window, age).alphas,
        .depths = window->planes[PLANE_DEPTH].address,
        .motions = window->planes[PLANE_MOTION].address,
        .approaches = window->planes[PLANE_APPROACH].address,
        .weights = window->planes[PLANE_WEIGHT].address,
        .grid = grid,
        .scale_stops = log2f(picture->header.depth_scale),
        .outline_trust = powf(OUTLINE_TRUST, (float)picture->header.samples),
        .moves = !layer->is_still,
        .has_weights = !layer->is_still && picture->sizes[PLANE_WEIGHT],
    };
    grid_run(gpu, &shader_link, &arguments, sizeof arguments, grid, QUAD, 1);
    layer->is_linked = true;
    return true;
}

bool window_link(Window *window, Gpu *gpu, Error *err)
{
    for (uint32_t age = 0; age <= window->picture.header.history; age++)
        if (!window->layers[age].is_linked && !link_layer(window, age, gpu, err))
            return false;
    return true;
}

bool window_add(Window *window, const Picture *picture, const uint8_t *bytes, Gpu *gpu, Error *err)
{
    Layer *layers = window->layers;
    const uint32_t history = picture->header.history;
    const bool is_still = picture->header.flags & PICTURE_STILL;
    if (history > 0 && !(is_still && layers->is_still) && !window_link(window, gpu, err))
        return false;

    const Layer spare = layers[history];
    memmove(layers + 1, layers, history * sizeof *layers);
    layers[0] = (Layer){spare.planes, spare.links, .is_still = is_still};
    window->picture = *picture;

    bool ok = upload(&layers->planes, bytes + picture->offsets[PLANE_COLOUR],
                     alpha_offset(picture) + picture->sizes[PLANE_ALPHA], "history", gpu, err);
    for (Plane plane = 0; ok && plane < PLANE_COUNT; plane++)
        if (plane != PLANE_COLOUR && plane != PLANE_ALPHA && picture->sizes[plane])
            ok = upload(&window->planes[plane], bytes + picture->offsets[plane],
                        picture->sizes[plane], plane_name(plane), gpu, err);
    return ok;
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
