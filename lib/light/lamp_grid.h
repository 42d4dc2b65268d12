/* Which lamps are likely to matter where, so that a point need only look at a few. */
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "light/lamp_light.h"

/* Lays a grid over more than LAMP_PICKS lamps, and returns its rows, or NULL on failure. Every lamp
 * has some chance in every cell, and none has more than 1. The caller frees the rows. */
float *lamp_grid_build(LampGrid *grid, const LampLight *lamps, size_t count, Error *err);

static inline size_t lamp_grid_cells(const LampGrid *grid)
{
    return (size_t)(grid->cells.x * grid->cells.y * grid->cells.z);
}
