/* Opacity without sorting: a sample either sees an instance at a pixel, or sees through it. */
#ifndef SHEER_GLSL
#define SHEER_GLSL

#include "sequence.glsl"

/* The draw is the same for all of an instance, so that its layers do not add up. */
bool sees_through(uint instance, uvec2 pixel, uint serial, float opacity)
{
    const uint own = random_hash(instance);
    const uint pace = STRIDES_STEP.x + (instance == 0u ? 0u : own >> 5);
    return dithered_pair(pixel.yx + (own & 0xffffu), serial, uvec2(pace)).x >= opacity;
}

#endif
