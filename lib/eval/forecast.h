/* What a frame will cost, from a sample of its cells, and whether a GPU would repay its start. */
#pragma once

#include "eval/refine.h"

typedef struct Forecast {
    double splats;
    double seconds; /* on one core, from counts alone */
} Forecast;

/* A quick one is right to about a fifth; a thorough one is fit to refuse a sculpt by. */
bool forecast_make(Forecast *forecast, const Volume *volume, bool thorough, Error *err);

/* Whether the kernel shows any GPU. Unlike asking Vulkan, this costs nothing. */
bool forecast_sees_gpu(void);

/* Whether a discrete GPU should finish that many such frames before that many cores. */
bool forecast_favours_gpu(const Forecast *frame, int frames, int cores);
