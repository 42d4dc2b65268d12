/* What the renderer keeps from picture to picture. Private to this folder. */
#pragma once

#include "render/outlook.h"
#include "render/render.h"
#include "scene/worlds.h"

/* Views in a picture, how deeply they nest, and how many pictures' worth of pixels they hold. */
enum { OUTLOOK_LIMIT = 64, OUTLOOK_DEPTH_LIMIT = 16, OUTLOOK_PIXEL_LIMIT = 16 };

/* Where the camera is in a picture. */
typedef struct Whereabouts {
    Realm *owner; /* whose camera it is: the outermost, or the last that it has dived into */
    const Stay *stay;
    bool dives;          /* it may dive further */
    double units[WHENS]; /* that world's, in the outermost scene's */
} Whereabouts;

typedef struct Renderer {
    Gpu *gpu;
    Scene *scene;
    const RenderOptions *options;
    Survey surveys[WORLD_LIMIT];
    Realm *realms;                    /* one for each world */
    const World *worlds[WORLD_LIMIT]; /* theirs */
    Residents residents;
    Rasteriser rasteriser;
    GpuBuffer softened;

    /* For this picture. */
    int32_t number;
    Moment moments[WHENS];
    When sampled; /* the moment that this sample shows: NOW, unless the shutter is open */
    Whereabouts whereabouts;
    Change change;
    Outlook *outlooks[OUTLOOK_LIMIT]; /* the camera's own first; each before those within it */
    size_t outlook_count;
} Renderer;

/* In a picture and its history together. */
static inline uint32_t renderer_image_samples(const Renderer *renderer)
{
    return (uint32_t)(renderer->options->samples * (renderer->options->history + 1));
}

/* Of one of this picture's samples, in the sequence of all. */
static inline uint32_t renderer_serial(const Renderer *renderer, int index)
{
    return (uint32_t)(renderer->number - 1) * (uint32_t)renderer->options->samples
           + (uint32_t)index;
}

/* passage.c: finds `whereabouts`, once every realm has its stages NOW and BEFORE. */
void passage_locate(Renderer *renderer);

/* The camera there at a moment, whose stages have just been set. They gain its way back. */
Prospect passage_prospect(Renderer *renderer, When when);

/* plan.c: sets all that is for a picture of a shot, and brings what it shows to the device. */
bool plan_picture(Renderer *renderer, const Shot *shot, int32_t number, Error *err);

/* Moves all of it but the fog to an instant, `offset` frames from the picture's. */
bool plan_instant(Renderer *renderer, double offset, Error *err);

/* One of an outlook's openings, at each moment. */
void plan_encounters(Encounter out[WHENS], const Renderer *renderer, const Outlook *outlook,
                     uint32_t opening);

/* outlook.c: makes room for a picture. */
bool outlook_reserve(Outlook *outlook, Gpu *gpu, Error *err);

/* Records the start of one of the picture's samples. Only the camera's own outlook has all its
 * pixels open. */
void outlook_begin(Outlook *outlook, const Renderer *renderer, int index);

/* sample.c: records and submits a sample, which adds to the sums of the camera's own outlook. */
bool sample_render(Renderer *renderer, int index, Error *err);

/* shade.c: once an outlook's splats and bricks are drawn, records the finding of its surfaces. */
void shade_resolve(const Renderer *renderer, const Outlook *outlook);

/* And then their lighting. */
void shade_light(const Renderer *renderer, const Outlook *outlook, int index);

/* gap.c: records the sending of what the shaders of an outlook's gaps need for this sample. */
void gaps_describe(const Renderer *renderer, const Outlook *outlook);

/* Records one of the OPENING_ passes. */
void gap_run(const Renderer *renderer, const Outlook *outlook, const Gap *gap, uint32_t pass);

/* waters.c: records whatever brings the shores of a picture's waters up to its own moment. */
bool waters_set_shores(Renderer *renderer, Error *err);

/* A bit for each of its world's fogs that an outlook can see; one under water may be hidden. */
uint64_t waters_seen_fogs(const Outlook *outlook);

/* Records the rippling of the texels of a gap, if it is water; or for NULL, of those of solids. */
void waters_ripple(const Renderer *renderer, const Outlook *outlook, const Gap *gap);

/* backdrop.c: the size that an outlook's backdrop needs. */
ImageSize backdrop_size(const Outlook *outlook);

/* Records the pass that writes it to an address on the device, after outlook_begin(). */
bool backdrop_render(const Outlook *outlook, uint64_t backdrop, Error *err);

/* planes.c: records the passes that turn the sums into planes, laid out in `out` as `picture` says.
 */
bool planes_render(Renderer *renderer, const Picture *picture, const GpuBuffer *out, Error *err);

/* What the depths in those planes are measured against, in the units of the camera's world. */
static inline float planes_depth_scale(const Renderer *renderer)
{
    return renderer->outlooks[0]->camera.far / 3;
}
