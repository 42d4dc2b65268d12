#include "post/resolve.h"

#include "base/memory.h"

extern const Shader shader_mean_beauty, shader_mean_data, shader_gather_beauty, shader_gather_data,
    shader_judge, shader_blend_beauty, shader_blend_data;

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

static void take_mean(const Resolver *resolver, const Picture *picture, Gpu *gpu)
{
    const MeanArguments arguments = {resolver->pixels.address, resolver->pasts.address,
                                     grid_of(picture_size(picture)), picture->header.history + 1};
    grid_run(gpu, picture->header.pass == PASS_BEAUTY ? &shader_mean_beauty : &shader_mean_data,
             &arguments, sizeof arguments, arguments.grid, QUAD, 1);
}

/* The spans grow by one factor: eight pictures are the newest, then 1, 2 and 4. */
static void divide_history(uint32_t ends[SPANS], uint32_t count)
{
    for (uint32_t span = 0, end = 1; span < SPANS; span++) {
        const uint32_t due = (uint32_t)lround(pow(count, (span + 1.0) / SPANS));
        ends[span] = end = LESSER(GREATER(due, end + 1), count);
    }
}

static bool reproject(Resolver *resolver, const Picture *picture, Gpu *gpu, Error *err)
{
    const Grid grid = grid_of(picture_size(picture));
    const Grid squares = {DIVIDE_UP(grid.width, 2), DIVIDE_UP(grid.height, 2), grid.pitch / 2};
    const size_t size = grid_cells(squares) * sizeof(uint64_t);
    if (!gpu_reserve(&resolver->gleanings, gpu, size * 4 * GLEANING_SIZE, GPU_LOCAL, "reprojection",
                     err)
        || !gpu_reserve(&resolver->evidence, gpu, size * EVIDENCE_SIZE, GPU_LOCAL, "changes", err)
        || !gpu_reserve(&resolver->verdicts, gpu, size, GPU_LOCAL, "changes", err))
        return false;

    HistoryArguments arguments = {
        .pixels = resolver->pixels.address,
        .pasts = resolver->pasts.address,
        .gleanings = resolver->gleanings.address,
        .evidence = resolver->evidence.address,
        .verdicts = resolver->verdicts.address,
        .grid = grid,
        .squares = squares,
    };
    divide_history(arguments.ends, picture->header.history + 1);
    const bool is_beauty = picture->header.pass == PASS_BEAUTY;
    grid_run(gpu, is_beauty ? &shader_gather_beauty : &shader_gather_data, &arguments,
             sizeof arguments, squares, 1, 1);
    grid_run(gpu, &shader_judge, &arguments, sizeof arguments, squares, 1, 1);
    grid_run(gpu, is_beauty ? &shader_blend_beauty : &shader_blend_data, &arguments,
             sizeof arguments, grid, 1, 1);
    return true;
}

void resolve_prepare(Gpu *gpu)
{
    gpu_prepare(gpu, &shader_mean_beauty);
}

bool resolve(Canvas *canvas, Resolver *resolver, Window *window, Gpu *gpu, Error *err)
{
    const Picture *picture = &window->picture;
    const size_t cells = grid_cells(grid_of(picture_size(picture)));
    const bool is_still = window_is_still(window);
    Past pasts[PICTURE_HISTORY_LIMIT + 1];
    if (!gpu_reserve(&resolver->pasts, gpu, sizeof pasts, GPU_LOCAL, "the window", err)
        || !gpu_reserve(&resolver->pixels, gpu, cells * sizeof(Pixel), GPU_LOCAL,
                        "the resolved picture", err)
        || !(is_still || window_link(window, gpu, err)))
        return false;
    for (uint32_t age = 0; age <= picture->header.history; age++)
        pasts[age] = window_past(window, age);
    gpu_write(gpu, &resolver->pasts, 0, pasts, (picture->header.history + 1) * sizeof *pasts);

    *canvas = canvas_for(window, &resolver->pixels);
    if (!is_still)
        return reproject(resolver, picture, gpu, err);
    take_mean(resolver, picture, gpu);
    return true;
}
