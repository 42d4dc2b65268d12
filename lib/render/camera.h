/* From cameras to views. */
#pragma once

#include "effects/effect.h"

/* In pixels: the most that a sample's view moves an outline, and its dither a look-up. */
#define CAMERA_JITTER 2.0f

/* The part of a picture that a view holds, once the picture's sides are multiplied by `zoom`. */
typedef struct Crop {
    ImageSize picture;
    float zoom;
    vec2 corner; /* whole pixels */
    ImageSize size;
} Crop;

/* What one sample draws for the whole picture, each from 0 to 1. */
typedef struct Draws {
    vec2 pixel, lens;
    float instant, detail;
} Draws;

/* Any run of serials is evenly spread. */
Draws camera_draws(uint32_t serial);

/* Through the middle of the lens and of each pixel. It has no target. */
View camera_view(const Prospect *prospect, const World *world, const Crop *crop);

/* The view of one of the `samples` that will make up an image. */
View camera_sample(const Prospect *prospect, const World *world, const Crop *crop, uint32_t serial,
                   uint32_t samples);
