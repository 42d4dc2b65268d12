#include "render/camera.h"

#include "base/random.h"

/* The pixel filter is a tent of this radius. */
static const float FILTER_RADIUS = 0.8f;

/* Splats are at most this many pixels apart, times up to two by a draw for each sample. So levels
 * fade into one another, and the mean spacing is one pixel. */
static const float DETAIL = 1;

static const float BLEND = 0.45f;

/* Room for depths beyond the models, for the ground. */
static const float DEPTH_HEADROOM = 512;

/* Its reciprocal, squared, is still a float. */
static const double NEAREST_FOCUS = 1e-18;

Draws camera_draws(uint32_t serial)
{
    /* Strides that share no pattern with one another, or with those of sequence.glsl, start from
     * a half, so that a lone first sample is central. */
    static const uint32_t strides[] = {0xc13fa9a9u, 0x91e10da6u, 0x9e3779b9u,
                                       0x6a09e668u, 0xbb67ae86u, 0x4d82b447u};
    float u[6];
    for (int i = 0; i < 6; i++)
        u[i] = random_fraction(serial * strides[i] + 0x80000000u);
    return (Draws){{u[0], u[1]}, {u[3], u[2]}, u[4], u[5]};
}

View camera_view(const Prospect *prospect, const World *world, const Crop *crop)
{
    const Camera *camera = &prospect->camera;
    const Boundary *clip = &prospect->clip;
    const vec2 whole = {(float)crop->picture.width * crop->zoom,
                        (float)crop->picture.height * crop->zoom};
    const vec3 eye = world_point(world, camera->at);
    const Box box = world->all.box;
    float farthest = length(eye) + (float)world->survey->radius;
    for (int i = 0; i < BOX_CORNERS && !box_is_empty(box); i++)
        farthest = maxf(farthest, length(sub3(box_corner(box, i), eye)));
    const Axes axes = {point_narrow(camera->right), scale3(point_narrow(camera->up), -1),
                       point_narrow(camera->forward)};
    return (View){
        .axes = axes,
        .eye = eye,
        .focal = (float)(whole.y / (2 * camera->slope)),
        .centre = {(whole.x - 1) / 2 - crop->corner.x, (whole.y - 1) / 2 - crop->corner.y},
        .width = crop->size.width,
        .height = crop->size.height,
        .far = 2 * farthest,
        .depth_scale = 1 / (DEPTH_HEADROOM * farthest),
        .facing = 1,
        .blend = BLEND,
        .defocus = (float)(1 / fmax(camera->focus, NEAREST_FOCUS)),
        .part = minf((float)image_area(crop->size) / (float)image_area(crop->picture), 1),
        .clip = axes_project(axes, point_narrow(clip->normal)),
        .clip_offset = (float)point_dot(clip->normal, point_sub(clip->at, camera->at)),
    };
}

static float tent(float u)
{
    return FILTER_RADIUS * (u < 0.5f ? sqrtf(2 * u) - 1 : 1 - sqrtf(2 - 2 * u));
}

/* Each sample looks from its own part of the lens, and its pixels stray over that part. The two
 * spreads add up to that of the whole lens. */
static void step_onto_lens(View *view, float radius, vec2 u, uint32_t samples)
{
    const float part = minf(1.3f / (float)samples, 1); /* of the area */
    const float out = radius * sqrtf((1 - part) * u.x);
    const vec3 moved = vec3(out * cosf(2 * PI * u.y), out * sinf(2 * PI * u.y), 0);
    view->eye = add3(view->eye, axes_apply(view->axes, moved));
    view->clip_offset -= dot(view->clip, moved);
    view->centre.x += moved.x * view->focal * view->defocus;
    view->centre.y += moved.y * view->focal * view->defocus;
    view->bokeh = view->focal * radius;
    view->blur =
        view->focal * radius * sqrtf(0.75f * part); /* a square as wide-spread as the disc */
}

View camera_sample(const Prospect *prospect, const World *world, const Crop *crop, uint32_t serial,
                   uint32_t samples)
{
    const Draws draws = camera_draws(serial);
    View view = camera_view(prospect, world, crop);
    view.serial = serial + 0x80000000u; /* far from KEPT_SERIAL */
    view.detail = DETAIL * exp2f(draws.detail);
    view.centre.x += tent(draws.pixel.x);
    view.centre.y += tent(draws.pixel.y);
    step_onto_lens(&view, (float)prospect->camera.aperture / 2, draws.lens, samples);
    return view;
}
