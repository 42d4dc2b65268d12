/* Sample patterns. Each choice that a sample makes steps through the unit square by its own pair
 * of irrational strides, held in 32 bits, so that any run of samples is evenly spread. */
#ifndef SEQUENCE_GLSL
#define SEQUENCE_GLSL

#include "base/random.h"

const uvec2 STRIDES_SKY = uvec2(0xc13fa9a9u, 0x91e10da6u);   /* the R2 sequence (Roberts, 2018) */
const uvec2 STRIDES_SUN = uvec2(0x6a09e668u, 0xbb67ae86u);   /* the roots of 2 and 3 */
const uvec2 STRIDES_STRAY = uvec2(0xd1b54a33u, 0xabc98389u); /* from R3 */
const uvec2 STRIDES_STEP = uvec2(0x9e3779b9u, 0x4d82b447u);  /* the golden and bronze ratios */

vec2 fractions(uvec2 bits)
{
    return vec2(random_fraction(bits.x), random_fraction(bits.y));
}

/* Cheap, and unlike from one pixel to the next. */
uvec2 dithered_bits(uvec2 pixel, uint serial, uvec2 strides)
{
    return pixel.x * STRIDES_SKY + pixel.y * uvec2(0x91e10da6u, 0x6a09e668u) + serial * strides;
}

vec2 dithered_pair(uvec2 pixel, uint serial, uvec2 strides)
{
    return fractions(dithered_bits(pixel, serial, strides));
}

/* A pixel's place along a Hilbert curve that fills each square of 64. */
uint hilbert_place(uvec2 pixel)
{
    uint place = random_hash((pixel.x >> 6) + (pixel.y >> 6) * 0x10000u) << 12;
    [[unroll]] for (uint side = 32u; side > 0u; side >>= 1)
    {
        const uint right = uint((pixel.x & side) != 0u), up = uint((pixel.y & side) != 0u);
        place += side * side * ((3u * right) ^ up);
        pixel = up == 1u ? pixel : (right == 1u ? ~pixel.yx : pixel.yx);
    }
    return place;
}

/* Neighbouring pixels take neighbouring runs of one sequence, so that what one misses the next
 * makes up for, and the noise that is left is too fine to see. */
uint pixel_serial(uvec2 pixel, uint serial)
{
    return hilbert_place(pixel) * 32u + serial;
}

vec2 sequence_pair(uint serial, uvec2 strides)
{
    return fractions(serial * strides);
}

/* Uniform over the unit disc. */
vec2 in_disc(vec2 u)
{
    const float angle = 2.0 * PI * u.y;
    return sqrt(u.x) * vec2(cos(angle), sin(angle));
}

#endif
