/* Brushes: the built-in ones, and those made from a picture or a model. */
#pragma once

#include "brush/sheet.h"
#include "image/image.h"
#include "splat/model.h"

/* The built-in brushes, by number. The first is the default. */
#define BRUSH_NAMES "oil|knife|dry|dab|hatch|fur|ribbon|wash"
enum { BRUSH_BUILT_IN = 8 };

/* A few strokes that are alike, each a sheet of SHEET_POINTS points. */
typedef struct Brush {
    Hand hand;
    uint32_t sheet_count; /* a power of two */
    uint32_t *covers;     /* bytes: the opacity of a point, the next, and the two below them */
    Relief *reliefs;
} Brush;

/* Each of these fills a zeroed Brush. Release it with brush_free(), even after a failure. */
bool brush_built_in(Brush *brush, int number, Error *err);

/* The stroke runs from left to right. Alpha is its cover and brightness its height; in a picture
 * with no transparency, whatever differs from the border is both. Fails if there is no paint. */
bool brush_from_image(Brush *brush, const Image *image, Error *err);

/* The stroke is the model's relief and colours, as seen along its thinnest side, and runs along
 * its longest. `voxel` is its stream's. */
bool brush_from_model(Brush *brush, const Model *model, float voxel, Error *err);

void brush_free(Brush *brush);
