/* Paints strokes over the splats of a sample. The splats stay beneath, as the hull that keeps a
 * loose solid opaque, and shades it from lamps and the sky. */
#pragma once

#include "light/plates.h"
#include "paint/looks.h"
#include "render/painting.h"

/* Starts zeroed. */
typedef struct Painter {
    LookBook book;
    GpuBuffer work, tasks, horizon, canvas, hull, map_view, map_horizon;
    PaintArguments arguments;

    uint64_t
        casts[2]; /* the drawing of the shadow maps that holds strokes: with skins, and without */
} Painter;

/* Follows each world_set(), with the same moment; no view will be larger than `size`. It does
 * nothing in a tight scene. */
bool painter_set(Painter *painter, World *world, const Moment *moment, ImageSize size, Error *err);

/* Adds the strokes to the suns' shadow maps, if those have been drawn afresh. */
bool painter_cast(Painter *painter, const World *world, const Plates *maps, uint64_t tally,
                  Error *err);

/* Records the strokes. Each takes its pixels' marks, as SLOT_STROKE, and writes their texels; so
 * this comes after all else is marked. `tally` is the rasteriser's. */
void painter_draw(Painter *painter, const World *world, const View *view,
                  const SampleArguments *sample, uint64_t tally);

/* Records the colouring of the hull, after the splats that are left have their texels. */
void painter_underlay(const Painter *painter, Gpu *gpu, const View *view);

void painter_free(Painter *painter);
