/* Choosing the dots where strokes begin. Private to this folder. */
#pragma once

#include "paint/dots.h"

/* Lists them in their own order; `origins` has room for all the dots. The choice depends only on
 * place, so that in claymation what has not changed keeps its strokes. */
bool scatter_origins(uint32_t *origins, uint32_t *count, const Dots *dots, float spacing,
                     Error *err);

/* The Stroke.seed of the one that begins at a dot. */
uint32_t scatter_seed(const Dot *origin, float spacing);
