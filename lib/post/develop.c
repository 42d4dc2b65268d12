#include "post/develop.h"

#include "base/memory.h"

extern const Shader shader_show_data, shader_develop_bytes, shader_develop_video,
    shader_develop_floats, shader_develop_beauty, shader_develop_data;

static const Shader *const developers[] = {
    [POST_PNG] = &shader_develop_bytes,     [POST_EXR] = &shader_develop_floats,
    [POST_PFM] = &shader_develop_floats,    [POST_Y4M] = &shader_develop_video,
    [POST_FRAMES] = &shader_develop_beauty,
};

void develop_prepare(Gpu *gpu, PostFormat format)
{
    gpu_prepare(gpu, developers[format]);
}

static void make_viewable(const Canvas *canvas, Gpu *gpu)
{
    const PictureHeader *header = &canvas->picture.header;
    if (header->pass != PASS_NORMAL && header->pass != PASS_DEPTH && header->pass != PASS_LOD)
        return;
    const ShowArguments arguments = {
        .pixels = canvas->pixels->address,
        .grid = grid_of(picture_size(&canvas->picture)),
        .show = header->pass == PASS_NORMAL  ? SHOW_NORMAL
                : header->pass == PASS_DEPTH ? SHOW_DEPTH
                                             : SHOW_LOD,
        .depth_scale = header->depth_scale,
    };
    grid_run(gpu, &shader_show_data, &arguments, sizeof arguments, arguments.grid, 1, 1);
}

/* A resolved picture stands alone: it has no history, and holds its own backdrop. */
static bool develop_planes(Print *print, const Canvas *canvas, Gpu *gpu, Error *err)
{
    Picture *picture = &print->picture;
    PictureHeader *header = &picture->header;
    header->samples =
        (uint32_t)LESSER((uint64_t)header->samples * (header->history + 1), UINT32_MAX);
    header->history = 0;
    picture_add_planes(picture, (PlaneChoice){.backdrop = true});
    if (!gpu_reserve(&print->bytes, gpu, picture->size, GPU_READBACK, "the result", err))
        return false;

    const DevelopArguments arguments = {
        .pixels = canvas->pixels->address,
        .first = print->bytes.address + picture->offsets[PLANE_COLOUR],
        .second = print->bytes.address + picture->offsets[PLANE_ALPHA],
        .grid = grid_of(picture_size(picture)),
    };
    grid_run(gpu, header->pass == PASS_BEAUTY ? &shader_develop_beauty : &shader_develop_data,
             &arguments, sizeof arguments, arguments.grid, QUAD, 1);
    for (Plane plane = 0; plane < PLANE_COUNT; plane++)
        if (canvas->planes[plane])
            gpu_copy(gpu, &print->bytes, picture->offsets[plane], canvas->planes[plane], 0,
                     picture->sizes[plane]);
    return true;
}

bool develop(Print *print, const Canvas *canvas, PostFormat format, const PostOptions *options,
             Gpu *gpu, Error *err)
{
    print->picture = canvas->picture;
    if (format == POST_FRAMES)
        return develop_planes(print, canvas, gpu, err);

    const Grid grid = grid_of(picture_size(&canvas->picture));
    const bool is_linear = format == POST_EXR || format == POST_PFM;
    const size_t second_size = format == POST_EXR   ? canvas->picture.sizes[PLANE_DEPTH]
                               : format == POST_Y4M ? (size_t)grid.pitch * DIVIDE_UP(grid.height, 2)
                                                    : 0;
    print->second = grid_cells(grid) * (is_linear ? sizeof(Pixel) : format == POST_PNG ? 4 : 1);
    if (!gpu_reserve(&print->bytes, gpu, print->second + second_size, GPU_READBACK, "the result",
                     err))
        return false;

    const bool is_beauty = canvas->picture.header.pass == PASS_BEAUTY;
    const DevelopArguments arguments = {
        .pixels = canvas->pixels->address,
        .first = print->bytes.address,
        .second = print->bytes.address + print->second,
        .backdrop = canvas_backdrop(canvas, options->alpha),
        .grid = grid,
        .gain = is_beauty || !is_linear ? exp2f((float)options->exposure) : 1,
        .tonemap = is_beauty ? (uint32_t)options->tonemap : TONEMAP_NONE,
        .opaque = !options->alpha || format == POST_Y4M,
    };
    if (is_linear) {
        grid_run(gpu, developers[format], &arguments, sizeof arguments, grid, 1, 1);
        gpu_copy(gpu, &print->bytes, print->second, canvas->planes[PLANE_DEPTH], 0, second_size);
    } else {
        make_viewable(canvas, gpu);
        grid_run(gpu, developers[format], &arguments, sizeof arguments, grid,
                 format == POST_PNG ? 2 : QUAD, 2);
    }
    return true;
}
