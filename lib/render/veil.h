/* Puts fog and halos between the camera and what it sees. Private to this folder.
 *
 * Surfaces are fogged as they are shaded. The fog before the background is summed apart, over fewer
 * samples, and fills whatever share of each pixel the surfaces leave. */
#pragma once

#include "fog/grid.h"
#include "frame/frame.h"
#include "render/veiling.h"

/* Starts zeroed. */
typedef struct Veil {
    Froxels froxels;
    GpuBuffer background, sieves, halos;
    uint32_t features; /* for the passes that look through the fog; zero if there is none */
    bool refilled;     /* the fog is not that of the picture before */
    uint32_t either;   /* the features of both */
} Veil;

/* Begins a picture that has fog, once `lights` are those of its own moment. `seen` is as for
 * froxels_set(). The picture is `blurred` by a lens or a shutter. */
bool veil_set_fog(Veil *veil, const Lights *lights, const World *world, const View *camera,
                  uint64_t seen, bool blurred, Error *err);

/* Before it serves another world, or a view that has no fog. */
void veil_forget(Veil *veil);

/* What turns `background` into a mean, once the sample `index` is drawn; zero if there is no fog.
 */
float veil_background_share(const Veil *veil, int index);

/* Gets ready for a sample's view, before it is shaded. */
bool veil_aim(Veil *veil, const Lights *lights, Gpu *gpu, const View *view, Error *err);

/* Records the sample's halos, and its fog before the background if that is wanted.
 * `index` is its place in the picture. */
void veil_draw(const Veil *veil, const Lights *lights, Gpu *gpu, const View *view,
               const SampleArguments *sample, int index);

/* Records the pass that lowers the weights of a picture's planes, in `out`, where its fog changed.
 */
void veil_weigh(const Veil *veil, const Lights *lights, Gpu *gpu, const Picture *picture,
                float depth_scale, uint64_t views, uint64_t out);
