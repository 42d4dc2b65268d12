/* Brushes: the built-in ones, and those made from a picture or a model. */
#pragma once

#include "brush/sheet.h"
#include "brush/sprig.h"
#include "image/image.h"
#include "splat/model.h"

/* The built-in brushes, by number. The first is the default. */
#define BRUSH_NAMES "oil|knife|dry|dab|hatch|fur|ribbon|wash"
enum { BRUSH_BUILT_IN = 8 };

/* A few strokes that are alike, each a sheet of SHEET_POINTS points; or else one sprig. */
typedef struct Brush {
    Hand hand;
    uint32_t sheet_count; /* a power of two */
    uint32_t *covers;     /* bytes: the opacity of a point, the next, and the two below them */
    Relief *reliefs;

    Sprig sprig;
    Lattice lattices[SPRIG_LEVELS];
    uint64_t *cells; /* bytes: the distance at each corner of the cell that a point begins */
    Fleck *flecks;
} Brush;

/* Each of these fills a zeroed Brush. Release it with brush_free(), even after a failure. */
bool brush_built_in(Brush *brush, int number, Error *err);

/* The stroke runs from left to right. Alpha is its cover and brightness its height; in a picture
 * with no transparency, whatever differs from the border is both. Fails if there is no paint. */
bool brush_from_image(Brush *brush, const Image *image, Error *err);

/* The stroke is the model itself, with X along it and Y out of the surface. `voxel` is its
 * stream's. */
bool brush_from_model(Brush *brush, const Model *model, float voxel, Error *err);

/* About how many spacings of its strokes such a brush stands out, from its box alone. */
float brush_model_overhang(vec3 size);

bool brush_refuse_blank(Error *err);

void brush_free(Brush *brush);
