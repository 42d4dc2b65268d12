/* What lies behind all that an outlook shows: a sky, a panorama, or the studio's wall. */
#include "base/memory.h"
#include "render/renderer.h"

extern const Shader shader_plane_backdrop, shader_plane_panorama;

enum { STUDIO_BACKDROP_SIDE = 96 }; /* enough for a soft gradient */

/* The radius of the lens's blur, in the backdrop's texels and in the panorama's, at most. */
static const double BLUR_TEXELS = 8, BLUR_DETAIL = 4;
/* Even a sharp backdrop is blurred by this many of the panorama's texels, to hide their corners. */
static const double LEAST_BLUR = 0.45;
enum { LEAST_TAPS = 3, MOST_TAPS = 128 };

/* These are in radians, at the middle of the picture. */
static double lens_blur(const Outlook *o)
{
    const Camera *camera = &o->plan.prospects[NOW].camera;
    return camera->aperture / (2 * camera->focus);
}

static double pixel_angle(const Outlook *o)
{
    const Crop *crop = &o->plan.crop;
    return 2 * o->plan.prospects[NOW].camera.slope / ((double)crop->picture.height * crop->zoom);
}

static const Sky *sky_of(const Outlook *o)
{
    return &o->plan.realm->stages[NOW].sky;
}

ImageSize backdrop_size(const Outlook *o)
{
    const Sky *sky = sky_of(o);
    const ImageSize size = o->plan.crop.size;
    if (panorama_image(o->plan.realm->world.scene)) {
        const double share = 1 / fmax(lens_blur(o) / (BLUR_TEXELS * pixel_angle(o)), 1);
        return (ImageSize){(uint32_t)ceil(size.width * share), (uint32_t)ceil(size.height * share)};
    }
    if (sky->studio > 0)
        return (ImageSize){LESSER(size.width, STUDIO_BACKDROP_SIDE),
                           LESSER(size.height, STUDIO_BACKDROP_SIDE)};
    return SAME_BYTES(&sky->above, &sky->below, 1) ? (ImageSize){1, 1} : size;
}

static size_t groups_for_texels(ImageSize size)
{
    return DIVIDE_UP((size_t)plane_pitch(size.width) * size.height, PASS_GROUP);
}

static bool render_panorama(const Outlook *o, uint64_t backdrop, Error *err)
{
    Realm *realm = o->plan.realm;
    const ImageSize size = o->backdrop_size;
    PanoramaArguments arguments = {o->record.address, backdrop, .width = size.width,
                                   .height = size.height};
    if (!panorama_view(&arguments.panorama, &realm->lights.panorama, sky_of(o), &realm->world,
                       fmax(1.2 * pixel_angle(o), lens_blur(o) / BLUR_DETAIL), err))
        return false;
    const double texel = 2 * M_PI / arguments.panorama.texture.width;
    const double blur = hypot(lens_blur(o), fmin(LEAST_BLUR * texel, 0.02));
    arguments.blur = (float)blur;
    arguments.taps = (int)fmin(LEAST_TAPS + 4 * (blur / texel) * (blur / texel), MOST_TAPS);
    gpu_run(realm->world.gpu, &shader_plane_panorama, &arguments, sizeof arguments,
            groups_for_texels(size));
    return true;
}

bool backdrop_render(const Outlook *o, uint64_t backdrop, Error *err)
{
    const Realm *realm = o->plan.realm;
    if (panorama_image(realm->world.scene))
        return render_panorama(o, backdrop, err);
    const BackdropArguments arguments = {
        .views = o->record.address,
        .backdrop = backdrop,
        .sky = lights_sky(&realm->stages[NOW]),
        .width = o->backdrop_size.width,
        .height = o->backdrop_size.height,
        .studio = (float)sky_of(o)->studio,
        .blur = (float)lens_blur(o),
    };
    gpu_run(realm->world.gpu, &shader_plane_backdrop, &arguments, sizeof arguments,
            groups_for_texels(o->backdrop_size));
    return true;
}
