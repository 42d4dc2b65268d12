/* Puts fog and halos between the camera and what it sees. Private to this folder. */
#pragma once

#include "fog/grid.h"
#include "frame/frame.h"
#include "render/veiling.h"

/* Starts zeroed. */
typedef struct Veil {
    Froxels froxels;
    GpuBuffer shaded, sieves, halos;
    bool foggy;    /* then samples are shaded into `shaded`, and not into the sums */
    bool refilled; /* the fog is not that of the picture before */
    int32_t picture;
    uint32_t samples; /* of that picture, so far */
} Veil;

/* Lights the fog of a picture, once `lights` are those of its own moment. */
bool veil_set_fog(Veil *veil, const Lights *lights, const World *world, const View *camera,
                  int32_t picture, Error *err);

/* Records the passes that follow a sample's shading. `sums` are the picture's. */
bool veil_draw(Veil *veil, const Lights *lights, Gpu *gpu, const View *view,
               const SampleArguments *sample, uint64_t sums, Error *err);

/* Records the pass that lowers the weights of a picture's planes, in `out`, where its fog changed.
 */
void veil_weigh(const Veil *veil, const Lights *lights, Gpu *gpu, const Picture *picture,
                uint64_t views, uint64_t out);
