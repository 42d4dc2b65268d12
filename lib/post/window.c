#include "post/window.h"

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

bool window_add(Window *window, const Picture *picture, const uint8_t *bytes, Gpu *gpu, Error *err)
{
    Layer *layers = window->layers;
    const Layer spare = layers[picture->header.history];
    memmove(layers + 1, layers, picture->header.history * sizeof *layers);
    layers[0] = (Layer){spare.planes, .is_still = picture->header.flags & PICTURE_STILL};
    window->picture = *picture;

    bool ok = upload(&layers->planes, bytes + picture->offsets[PLANE_COLOUR],
                     alpha_offset(picture) + picture->sizes[PLANE_ALPHA], "history", gpu, err);
    for (Plane plane = 0; ok && plane < PLANE_COUNT; plane++)
        if (plane != PLANE_COLOUR && plane != PLANE_ALPHA && picture->sizes[plane])
            ok = upload(&window->planes[plane], bytes + picture->offsets[plane],
                        picture->sizes[plane], plane_name(plane), gpu, err);
    return ok;
}

Past window_past(const Window *window, uint32_t age)
{
    const Layer *layer = &window->layers[age];
    return (Past){layer->planes.address, layer->planes.address + alpha_offset(&window->picture), 0};
}
