/* What a frame will cost, from a sample of its tiles, and whether a GPU would repay its start. */
#pragma once

#include "eval/refine.h"

typedef struct Forecast {
    double splats;
    double seconds; /* on one core of today, from counts alone */
} Forecast;

/* It stops early once the splats are well past POINTS_LIMIT. */
bool forecast_make(Forecast *forecast, const Volume *volume, Error *err);

/* Whether the kernel shows any GPU. Unlike asking Vulkan, this costs nothing. */
bool forecast_sees_gpu(void);

/* Whether a discrete GPU should finish that many such frames before that many cores. */
bool forecast_favours_gpu(const Forecast *frame, int frames, int cores);
