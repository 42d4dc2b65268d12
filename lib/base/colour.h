/* The sRGB transfer function, both ways, on numbers from 0 to 1. Shared by C and GLSL. */
#ifndef IMPASTO_COLOUR_H
#define IMPASTO_COLOUR_H

#include "base/shared.h"

SHARED float srgb_to_linear(float x)
{
    return x <= 0.04045f ? x * (1.0f / 12.92f) : powf((x + 0.055f) * (1.0f / 1.055f), 2.4f);
}

SHARED float linear_to_srgb(float x)
{
    return x <= 0.0031308f ? x * 12.92f : 1.055f * powf(x, 1.0f / 2.4f) - 0.055f;
}

#endif
