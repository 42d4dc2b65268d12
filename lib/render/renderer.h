/* What the renderer keeps from picture to picture. Private to this folder. */
#pragma once

#include "light/lights.h"
#include "render/crevices.h"
#include "render/painter.h"
#include "render/render.h"
#include "render/veil.h"

typedef struct Renderer {
    Gpu *gpu;
    Scene *scene;
    const RenderOptions *options;
    Survey survey;

    World world;
    Rasteriser rasteriser;
    Lights lights;
    Painter painter;
    Crevices crevices;
    Veil veil;
    GpuBuffer views, marks, texels, sums, softened, tiles, tile_work, trail_buffer;

    Stage now, before, instant; /* at this picture, the one before, and this sample */
    Trail *trails;              /* one for each changing instance */
} Renderer;

/* In a picture and its history together. */
static inline uint32_t renderer_image_samples(const Renderer *renderer)
{
    return (uint32_t)(renderer->options->samples * (renderer->options->history + 1));
}

/* How a picture differs from the one before it. */
typedef struct Change {
    bool still;
    bool weighed; /* light or colour changed, and history deserves less trust */
    float trust;  /* in the history of the light */
} Change;

/* Sets `now`, `before` and `trails` for a picture of a shot. */
bool change_measure(Change *change, Renderer *renderer, const Shot *shot, int32_t number,
                    Error *err);

/* Records and submits one of a picture's samples, which adds to `sums`. `camera` is the picture's
 * own view. */
bool sample_render(Renderer *renderer, const Shot *shot, int32_t number, int index,
                   const View *camera, bool still, Error *err);

/* Records all of that sample which follows the drawing of its splats and bricks in `view`. */
void shade_sample(Renderer *renderer, const Ground *ground, const View *view, int index);

/* Records the passes that turn the sums into planes, laid out in `out` as `picture` says. */
bool planes_render(Renderer *renderer, const Picture *picture, const Change *change,
                   const GpuBuffer *out, Error *err);

/* The size that the backdrop needs, for `now`. */
ImageSize planes_backdrop_size(const Renderer *renderer);
