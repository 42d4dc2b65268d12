#include "post/bloom.h"

#include "base/memory.h"

extern const Shader shader_bloom_take, shader_bloom_shrink, shader_bloom_spread, shader_bloom_give;

/* The coarsest levels each spread an equal share, so the halo falls as the square of distance. */
enum { LEVEL_LIMIT = 16, COARSEST_SIDE = 16, SPREADING_LEVELS = 5 };

typedef struct Pyramid {
    uint32_t count;
    Grid grids[LEVEL_LIMIT];
    size_t offsets[LEVEL_LIMIT + 1];
} Pyramid;

static Pyramid pyramid_under(Grid grid)
{
    Pyramid pyramid = {0};
    do {
        grid = grid_of((ImageSize){DIVIDE_UP(grid.width, 2), DIVIDE_UP(grid.height, 2)});
        pyramid.offsets[pyramid.count + 1] =
            pyramid.offsets[pyramid.count] + grid_cells(grid) * sizeof(uint64_t);
        pyramid.grids[pyramid.count++] = grid;
    } while (LESSER(grid.width, grid.height) > COARSEST_SIDE);
    return pyramid;
}

/* The arguments for a pass between a level and the next finer one. */
static PyramidArguments step_at(const Pyramid *pyramid, const GpuBuffer *buffer, uint32_t level)
{
    const uint32_t coarser = pyramid->count - level;
    return (PyramidArguments){
        .fine = buffer->address + pyramid->offsets[level - 1],
        .coarse = buffer->address + pyramid->offsets[level],
        .fine_grid = pyramid->grids[level - 1],
        .coarse_grid = pyramid->grids[level],
        .own_share = coarser < SPREADING_LEVELS ? 1 / (float)(coarser + 1) : 0,
    };
}

bool bloom(const Canvas *canvas, GpuBuffer *pyramid, const PostOptions *options, bool veils,
           Gpu *gpu, Error *err)
{
    const Grid grid = grid_of(picture_size(&canvas->picture));
    const Pyramid levels = pyramid_under(grid);
    if (!gpu_reserve(pyramid, gpu, levels.offsets[levels.count], GPU_LOCAL, "bloom", err))
        return false;

    const BloomArguments arguments = {
        .pixels = canvas->pixels->address,
        .halo = pyramid->address,
        .backdrop = canvas_backdrop(canvas, options->alpha),
        .grid = grid,
        .halo_grid = levels.grids[0],
        .gain = exp2f((float)options->exposure),
        .veils = veils,
    };
    grid_run(gpu, &shader_bloom_take, &arguments, sizeof arguments, arguments.halo_grid, 1, 1);
    for (uint32_t level = 1; level < levels.count; level++) {
        const PyramidArguments step = step_at(&levels, pyramid, level);
        grid_run(gpu, &shader_bloom_shrink, &step, sizeof step, step.coarse_grid, 1, 1);
    }
    for (uint32_t level = levels.count - 1; level > 0; level--) {
        const PyramidArguments step = step_at(&levels, pyramid, level);
        grid_run(gpu, &shader_bloom_spread, &step, sizeof step, step.fine_grid, 1, 1);
    }
    grid_run(gpu, &shader_bloom_give, &arguments, sizeof arguments, grid, 1, 1);
    return true;
}
