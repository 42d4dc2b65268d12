/* Motion blur from one picture and its motion, over an interval centred on the picture. */
#pragma once

#include "post/window.h"

/* Starts zeroed; gpu_close() frees it. */
typedef struct Blur {
    GpuBuffer tiles, pixels, backdrop;
} Blur;

/* Records the work on the window's resolved canvas, and points the canvas at the result. `shutter`
 * is in frames. */
bool blur(Canvas *canvas, Blur *buffers, Window *window, float shutter, Gpu *gpu, Error *err);
