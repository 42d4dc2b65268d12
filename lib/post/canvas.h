/* A resolved picture on the device, as one step of the work leaves it for the next. */
#pragma once

#include "frame/frame.h"
#include "gpu/gpu.h"
#include "post/arguments.h"

typedef struct Canvas {
    Picture picture;
    const GpuBuffer *pixels; /* four floats each, premultiplied, in rows of plane_pitch() */
    /* The picture's own planes, but for colour and alpha; NULL where it has none. */
    const GpuBuffer *planes[PLANE_COUNT];
} Canvas;

static inline Grid grid_of(ImageSize size)
{
    return (Grid){size.width, size.height, plane_pitch(size.width)};
}

static inline size_t grid_cells(Grid grid)
{
    return (size_t)grid.pitch * grid.height;
}

/* Records a shader that has an invocation for each `across` by `down` cells of a grid. */
static inline void grid_run(Gpu *gpu, const Shader *shader, const void *arguments, size_t size,
                            Grid grid, uint32_t across, uint32_t down)
{
    const size_t blocks = (size_t)(grid.pitch / across) * ((grid.height + down - 1) / down);
    gpu_run(gpu, shader, arguments, size, (blocks + POST_GROUP - 1) / POST_GROUP);
}

/* What lies behind the canvas: nothing if it is `hidden`, or if the pass has no backdrop. */
static inline Backdrop canvas_backdrop(const Canvas *canvas, bool hidden)
{
    const GpuBuffer *texels = canvas->planes[PLANE_BACKDROP];
    if (hidden || !texels)
        return (Backdrop){0};
    return (Backdrop){texels->address, grid_of(canvas->picture.backdrop), .shown = 1};
}
