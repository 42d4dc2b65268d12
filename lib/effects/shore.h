/* How far each place on a sheet of water is from whatever breaks its surface. */
#pragma once

#include "effects/water.h"
#include "light/plates.h"

/* Starts zeroed. */
typedef struct Shore {
    ShoreMap map; /* it has no cells if nothing is near the sheet */
    Plates slab;
    GpuBuffer cells, spare;
} Shore;

/* From world space to a sheet's waves' own: level, about its middle, and in wavelengths. */
Transform shore_to_waves(const Opening *sheet, const World *world);

/* Records whatever brings it up to date. It is kept while the sheet and the world hold still. */
bool shore_set(Shore *shore, Rasteriser *rasteriser, const Opening *sheet, const World *world,
               Error *err);
