#include "render/vista.h"

#include "base/memory.h"

extern const Shader shader_plane_panorama;

/* The radius of the lens's blur, in the backdrop's texels and in the panorama's, at most. */
static const double BLUR_TEXELS = 8, BLUR_DETAIL = 4;
/* Even a sharp backdrop is blurred by this many of the panorama's texels, to hide their corners. */
static const double LEAST_BLUR = 0.45;
enum { LEAST_TAPS = 3, MOST_TAPS = 128 };

/* These are in radians, at the middle of the picture. */
static double lens_blur(const Renderer *r)
{
    return r->now.camera.aperture / (2 * r->now.camera.focus);
}

static double pixel_angle(const Renderer *r)
{
    return 2 * r->now.camera.slope / r->options->size.height;
}

ImageSize vista_size(const Renderer *r)
{
    const double share = 1 / fmax(lens_blur(r) / (BLUR_TEXELS * pixel_angle(r)), 1);
    return (ImageSize){(uint32_t)ceil(r->options->size.width * share),
                       (uint32_t)ceil(r->options->size.height * share)};
}

bool vista_render(Renderer *r, uint64_t backdrop, Error *err)
{
    const ImageSize size = vista_size(r);
    PanoramaArguments arguments = {r->views.address, backdrop, .width = size.width,
                                   .height = size.height};
    if (!panorama_view(&arguments.panorama, &r->lights.panorama, &r->now.sky, &r->world,
                       fmax(1.2 * pixel_angle(r), lens_blur(r) / BLUR_DETAIL), err))
        return false;
    const double texel = 2 * M_PI / arguments.panorama.texture.width;
    const double blur = hypot(lens_blur(r), fmin(LEAST_BLUR * texel, 0.02));
    arguments.blur = (float)blur;
    arguments.taps = (int)fmin(LEAST_TAPS + 4 * (blur / texel) * (blur / texel), MOST_TAPS);
    gpu_run(r->gpu, &shader_plane_panorama, &arguments, sizeof arguments,
            DIVIDE_UP((size_t)plane_pitch(size.width) * size.height, PASS_GROUP));
    return true;
}
