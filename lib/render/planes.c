/* From a picture's sums to the planes of the frames stream. */
#include "base/memory.h"
#include "render/camera.h"
#include "render/vista.h"

extern const Shader shader_plane_colour, shader_plane_motion, shader_plane_backdrop, shader_soften;

enum { STUDIO_BACKDROP_SIDE = 96 }; /* enough for a soft gradient */
enum { SMOOTH_SAMPLES = 32 };       /* leave no grain in the blur of a lens */

ImageSize planes_backdrop_size(const Renderer *r)
{
    const Sky *sky = &r->now.sky;
    const ImageSize size = r->options->size;
    if (panorama_image(r->scene))
        return vista_size(r);
    if (sky->studio > 0)
        return (ImageSize){LESSER(size.width, STUDIO_BACKDROP_SIDE),
                           LESSER(size.height, STUDIO_BACKDROP_SIDE)};
    return SAME_BYTES(&sky->above, &sky->below, 1) ? (ImageSize){1, 1} : size;
}

static size_t groups_for_quads(ImageSize size)
{
    return DIVIDE_UP((size_t)plane_pitch(size.width) / QUAD * size.height, PASS_GROUP);
}

static uint64_t address_of(Plane plane, const Picture *picture, const GpuBuffer *out)
{
    return out->address + picture->offsets[plane];
}

static bool soften(Renderer *r, Error *err)
{
    if (!gpu_reserve(&r->softened, r->gpu, r->sums.size, GPU_LOCAL, "colours", err))
        return false;
    const SoftenArguments arguments = {r->views.address, r->sums.address, r->softened.address};
    gpu_run(r->gpu, &shader_soften, &arguments, sizeof arguments,
            DIVIDE_UP(image_area(r->options->size), PASS_GROUP));
    return true;
}

static void render_colour(const Renderer *r, const Picture *picture, const GpuBuffer *shown,
                          const GpuBuffer *out)
{
    const PlaneArguments arguments = {
        .views = r->views.address,
        .texels = r->texels.address,
        .sums = r->sums.address,
        .shown = shown->address,
        .colour = address_of(PLANE_COLOUR, picture, out),
        .alpha = address_of(PLANE_ALPHA, picture, out),
        .depth = address_of(PLANE_DEPTH, picture, out),
        .background = r->veil.background.address,
        .background_share = 1 / (float)GREATER(r->veil.backgrounds, 1),
        .picture = (uint)r->veil.picture,
        .share = 1 / (float)picture->header.samples,
        .depth_scale = picture->header.depth_scale,
        .floats = picture->header.pass != PASS_BEAUTY,
    };
    gpu_run(r->gpu, &SHADER_WITH(shader_plane_colour, r->veil.features & VEIL_FOG), &arguments,
            sizeof arguments, groups_for_quads(picture_size(picture)));
}

static void render_backdrop(const Renderer *r, const Picture *picture, const GpuBuffer *out)
{
    const BackdropArguments arguments = {
        .views = r->views.address,
        .backdrop = address_of(PLANE_BACKDROP, picture, out),
        .sky = lights_sky(&r->now),
        .width = picture->backdrop.width,
        .height = picture->backdrop.height,
        .studio = (float)r->now.sky.studio,
        .blur = (float)(r->now.camera.aperture / (2 * r->now.camera.focus)),
    };
    const size_t texels = (size_t)plane_pitch(arguments.width) * arguments.height;
    gpu_run(r->gpu, &shader_plane_backdrop, &arguments, sizeof arguments,
            DIVIDE_UP(texels, PASS_GROUP));
}

static bool render_motion(Renderer *r, const Picture *picture, const Change *change,
                          const GpuBuffer *out, Error *err)
{
    const size_t count = r->scene->changing_count;
    if (!gpu_reserve(&r->trail_buffer, r->gpu, count * sizeof(Trail), GPU_LOCAL, "motion", err))
        return false;
    gpu_write(r->gpu, &r->trail_buffer, 0, r->trails, count * sizeof(Trail));
    const MotionArguments arguments = {
        .views = r->views.address,
        .texels = r->texels.address,
        .sums = r->sums.address,
        .instances = r->world.buffer.address,
        .trails = r->trail_buffer.address,
        .motion = address_of(PLANE_MOTION, picture, out),
        .approach = address_of(PLANE_APPROACH, picture, out),
        .weight = address_of(PLANE_WEIGHT, picture, out),
        .trail_count = (uint)count,
        .weighed = picture->sizes[PLANE_WEIGHT] > 0,
        .trust = change->trust,
    };
    gpu_run(r->gpu, &shader_plane_motion, &arguments, sizeof arguments,
            groups_for_quads(picture_size(picture)));
    return true;
}

bool planes_render(Renderer *r, const Picture *picture, const Change *change, const GpuBuffer *out,
                   Error *err)
{
    const View views[] = {camera_view(&r->now.camera, &r->world, r->options->size),
                          camera_view(&r->before.camera, &r->world, r->options->size)};
    gpu_write(r->gpu, &r->views, VIEW_NOW * sizeof(View), views, sizeof views);
    const bool grainy = !change->still && r->now.camera.aperture > 0
                        && r->options->pass == PASS_BEAUTY && r->options->samples < SMOOTH_SAMPLES;
    if (grainy && !soften(r, err))
        return false;
    render_colour(r, picture, grainy ? &r->softened : &r->sums, out);
    if (picture->sizes[PLANE_BACKDROP]) {
        if (!panorama_image(r->scene))
            render_backdrop(r, picture, out);
        else if (!vista_render(r, address_of(PLANE_BACKDROP, picture, out), err))
            return false;
    }
    if (!change->still && !render_motion(r, picture, change, out, err))
        return false;
    veil_weigh(&r->veil, &r->lights, r->gpu, picture, r->views.address, out->address);
    return true;
}
