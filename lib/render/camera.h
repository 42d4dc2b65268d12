/* From a stage's camera to views. */
#pragma once

#include "view/world.h"

/* What one sample draws for the whole picture, each from 0 to 1. */
typedef struct Draws {
    vec2 pixel, lens;
    float instant, detail;
} Draws;

/* Any run of serials is evenly spread. */
Draws camera_draws(uint32_t serial);

/* Through the middle of the lens and of each pixel. It has no target. */
View camera_view(const Camera *camera, const World *world, ImageSize size);

/* The view of one of the `samples` that will make up an image. */
View camera_sample(const Camera *camera, const World *world, ImageSize size, uint32_t serial,
                   uint32_t samples);
