/* Opacity without sorting: a sample either sees an instance at a pixel, or sees through it. */
#ifndef SHEER_GLSL
#define SHEER_GLSL

#include "sequence.glsl"
#include "view/view.h"

/* From 0 to 1. */
float instance_draw(uint instance, uvec2 pixel, uint serial)
{
    /* Any 2^n samples in a row are evenly spread, in an order of this pixel's and instance's own.
     * A view that serves many samples has only the spread from pixel to pixel. */
    const uint own = random_hash(instance), order = random_hash(own + pixel.x + (pixel.y << 16));
    const uint turn =
        serial == KEPT_SERIAL ? 0u : bitfieldReverse(serial * (order | 1u) + (order >> 16));
    return dithered_pair(pixel.yx + (own & 0xffffu), turn, uvec2(1u)).x;
}

/* The draw is the same for all of an instance, so that its layers do not add up. */
bool sees_through(uint instance, uvec2 pixel, uint serial, float opacity)
{
    return instance_draw(instance, pixel, serial) >= opacity;
}

#endif
