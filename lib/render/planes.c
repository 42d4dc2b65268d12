/* From a picture's sums to the planes of the frames stream. */
#include "base/memory.h"
#include "render/renderer.h"

extern const Shader shader_plane_colour, shader_plane_motion, shader_soften;

enum { SMOOTH_SAMPLES = 32 }; /* leave no grain in the blur of a lens */

static size_t groups_for_quads(ImageSize size)
{
    return DIVIDE_UP((size_t)plane_pitch(size.width) / QUAD * size.height, PASS_GROUP);
}

static uint64_t address_of(Plane plane, const Picture *picture, const GpuBuffer *out)
{
    return out->address + picture->offsets[plane];
}

static bool soften(Renderer *r, const Outlook *o, Error *err)
{
    if (!gpu_reserve(&r->softened, r->gpu, o->sums.size, GPU_LOCAL, "colours", err))
        return false;
    const SoftenArguments arguments = {o->record.address, o->sums.address, r->softened.address};
    gpu_run(r->gpu, &shader_soften, &arguments, sizeof arguments,
            DIVIDE_UP(image_area(r->options->size), PASS_GROUP));
    return true;
}

static void render_colour(const Renderer *r, const Picture *picture, const GpuBuffer *shown,
                          const GpuBuffer *out)
{
    const Outlook *o = r->outlooks[0];
    const PlaneArguments arguments = {
        .views = o->record.address,
        .texels = o->texels.address,
        .sums = o->sums.address,
        .shown = shown->address,
        .colour = address_of(PLANE_COLOUR, picture, out),
        .alpha = address_of(PLANE_ALPHA, picture, out),
        .depth = address_of(PLANE_DEPTH, picture, out),
        .background = o->veil.background.address,
        .background_share = veil_background_share(&o->veil, r->options->samples - 1),
        .picture = (uint)r->number,
        .share = 1 / (float)picture->header.samples,
        .depth_scale = planes_depth_scale(r),
        .floats = picture->header.pass != PASS_BEAUTY,
    };
    gpu_run(r->gpu, &SHADER_WITH(shader_plane_colour, o->veil.features & VEIL_FOG), &arguments,
            sizeof arguments, groups_for_quads(picture_size(picture)));
}

static void render_motion(const Renderer *r, const Picture *picture, const GpuBuffer *out)
{
    const MotionArguments arguments = {
        .record = r->outlooks[0]->record.address,
        .motion = address_of(PLANE_MOTION, picture, out),
        .approach = address_of(PLANE_APPROACH, picture, out),
        .weight = address_of(PLANE_WEIGHT, picture, out),
        .weighed = picture->sizes[PLANE_WEIGHT] > 0,
    };
    gpu_run(r->gpu, &shader_plane_motion, &arguments, sizeof arguments,
            groups_for_quads(picture_size(picture)));
}

bool planes_render(Renderer *r, const Picture *picture, const GpuBuffer *out, Error *err)
{
    const Outlook *o = r->outlooks[0];
    const bool grainy = !r->change.still && o->plan.prospects[NOW].camera.aperture > 0
                        && r->options->pass == PASS_BEAUTY && r->options->samples < SMOOTH_SAMPLES;
    if ((grainy && !soften(r, o, err))
        || (picture->sizes[PLANE_BACKDROP]
            && !backdrop_render(o, address_of(PLANE_BACKDROP, picture, out), err)))
        return false;
    render_colour(r, picture, grainy ? &r->softened : &o->sums, out);
    if (!r->change.still)
        render_motion(r, picture, out);
    veil_weigh(&o->veil, &o->plan.realm->lights, r->gpu, picture, planes_depth_scale(r),
               o->record.address, out->address);
    return true;
}
