#include "post/blur.h"

#include "base/memory.h"

extern const Shader shader_blur_tiles, shader_blur_reach, shader_blur_pixels, shader_blur_backdrop;

/* A streak is at most half the picture's height, and never more than this many pixels. */
enum { STREAK_LIMIT = 1024 };

static bool blur_backdrop(Canvas *canvas, Blur *buffers, BlurArguments *arguments, Gpu *gpu,
                          Error *err)
{
    if (image_area(canvas->picture.backdrop) <= 1)
        return true;
    arguments->backdrop = canvas_backdrop(canvas, false);
    const Grid grid = arguments->backdrop.grid;
    if (!gpu_reserve(&buffers->backdrop, gpu, grid_cells(grid) * sizeof(uint32_t), GPU_LOCAL,
                     "motion blur", err))
        return false;
    arguments->blurred = buffers->backdrop.address;
    grid_run(gpu, &shader_blur_backdrop, arguments, sizeof *arguments, grid, 1, 1);
    canvas->planes[PLANE_BACKDROP] = &buffers->backdrop;
    return true;
}

bool blur(Canvas *canvas, Blur *buffers, Window *window, float shutter, Gpu *gpu, Error *err)
{
    if (shutter == 0 || !canvas->planes[PLANE_MOTION])
        return true;
    const Grid grid = grid_of(picture_size(&canvas->picture));
    const Grid tiles =
        grid_of((ImageSize){DIVIDE_UP(grid.width, BLUR_TILE), DIVIDE_UP(grid.height, BLUR_TILE)});
    const size_t tiles_size = grid_cells(tiles) * sizeof(vec2);
    if (!window_link(window, gpu, err)
        || !gpu_reserve(&buffers->tiles, gpu, 2 * tiles_size, GPU_LOCAL, "motion blur", err)
        || !gpu_reserve(&buffers->pixels, gpu, grid_cells(grid) * sizeof(Pixel), GPU_LOCAL,
                        "motion blur", err))
        return false;

    BlurArguments arguments = {
        .pixels = canvas->pixels->address,
        .blurred = buffers->pixels.address,
        .links = window_past(window, 0).links,
        .fastest = buffers->tiles.address,
        .reaching = buffers->tiles.address + tiles_size,
        .grid = grid,
        .tiles = tiles,
        .shutter = shutter,
        .longest = minf((float)grid.height / 2, STREAK_LIMIT),
    };
    grid_run(gpu, &shader_blur_tiles, &arguments, sizeof arguments, tiles, 1, 1);
    grid_run(gpu, &shader_blur_reach, &arguments, sizeof arguments, tiles, 1, 1);
    grid_run(gpu, &shader_blur_pixels, &arguments, sizeof arguments, grid, 1, 1);
    canvas->pixels = &buffers->pixels;
    return blur_backdrop(canvas, buffers, &arguments, gpu, err);
}
