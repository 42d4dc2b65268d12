#include "post/resolve.h"

extern const Shader shader_mean_beauty, shader_mean_data;

static Canvas canvas_for(const Window *window, const GpuBuffer *pixels)
{
    Canvas canvas = {window->picture, .pixels = pixels};
    for (Plane plane = PLANE_DEPTH; plane < PLANE_COUNT; plane++)
        if (canvas.picture.sizes[plane])
            canvas.planes[plane] = &window->planes[plane];
    if (canvas.picture.header.pass == PASS_BEAUTY)
        canvas.planes[PLANE_BACKDROP] = &window->planes[PLANE_BACKDROP];
    return canvas;
}

bool resolve(Canvas *canvas, Resolver *resolver, Window *window, Gpu *gpu, Error *err)
{
    const PictureHeader *header = &window->picture.header;
    const Grid grid = grid_of(picture_size(&window->picture));
    Past pasts[PICTURE_HISTORY_LIMIT + 1];
    if (!gpu_reserve(&resolver->pasts, gpu, sizeof pasts, GPU_LOCAL, "the window", err)
        || !gpu_reserve(&resolver->pixels, gpu, grid_cells(grid) * sizeof(Pixel), GPU_LOCAL,
                        "the resolved picture", err))
        return false;
    *canvas = canvas_for(window, &resolver->pixels);

    uint32_t count = 1;
    while (count <= header->history && window->layers[count - 1].is_still)
        count++;
    for (uint32_t age = 0; age < count; age++)
        pasts[age] = window_past(window, age);
    gpu_write(gpu, &resolver->pasts, 0, pasts, count * sizeof *pasts);
    const MeanArguments mean = {resolver->pixels.address, resolver->pasts.address, grid, count};
    grid_run(gpu, header->pass == PASS_BEAUTY ? &shader_mean_beauty : &shader_mean_data, &mean,
             sizeof mean, grid, QUAD, 1);
    return true;
}
