/* How the planes of a rendered picture are encoded. Shared by C and GLSL.
 *
 * Rows run from the top, and each is padded to whole quads of four pixels, so one invocation can
 * write a quad of any plane in whole words, its first pixel in the lowest bits. Padding is zero.
 * Every pack function takes any float, NaN too, and gives a valid code. */
#ifndef IMPASTO_PLANES_H
#define IMPASTO_PLANES_H

#include "base/shared.h"

#define QUAD 4u

/* What a picture's colour shows. */
#define PASS_BEAUTY 0u
#define PASS_ALBEDO 1u
#define PASS_NORMAL 2u
#define PASS_DEPTH 3u
#define PASS_AO 4u
#define PASS_LOD 5u /* one more than the level of detail */

#define RGB9E5_TOP 65408.0f
#define DEPTH_NONE 0xffffu /* the sky; it compares as the farthest */
#define DEPTH_CODES_PER_STOP 2048.0f
#define MOTION_TOP 32768.0f
#define APPROACH_STOPS 2.0f

/* Pixels from the start of one row to the next. */
SHARED uint plane_pitch(uint width)
{
    return (width + QUAD - 1u) & ~(QUAD - 1u);
}

/* Unlike clampf(), it says what becomes of NaN: `low`. */
SHARED float confine(float x, float low, float high)
{
    return x > low ? minf(x, high) : low;
}

/* Three 9-bit mantissas, red lowest, under one exponent, as in VK_FORMAT_E5B9G9R9. */
SHARED uint rgb9e5_pack(vec3 colour)
{
    const float red = confine(colour.x, 0.0f, RGB9E5_TOP);
    const float green = confine(colour.y, 0.0f, RGB9E5_TOP);
    const float blue = confine(colour.z, 0.0f, RGB9E5_TOP);
    const float largest = maxf(maxf(red, green), maxf(blue, 1.0f / 65536.0f));
    const uint exponent = ((floatBitsToUint(largest) + 0x4000u) >> 23) - 111u;
    const float scale = uintBitsToFloat((151u - exponent) << 23);
    return to_uint(to_int(red * scale + 0.5f)) | to_uint(to_int(green * scale + 0.5f)) << 9
           | to_uint(to_int(blue * scale + 0.5f)) << 18 | exponent << 27;
}

SHARED vec3 rgb9e5_unpack(uint word)
{
    const vec3 mantissas =
        vec3(to_float(to_int(bits_of(word, 0u, 9u))), to_float(to_int(bits_of(word, 9u, 9u))),
             to_float(to_int(bits_of(word, 18u, 9u))));
    return scale3(mantissas, uintBitsToFloat(((word >> 27) + 103u) << 23));
}

/* From 0 to 1 in a byte: alpha, and weight. */
SHARED uint share_pack(float share)
{
    return quantise(confine(share, 0.0f, 1.0f), 255.0f);
}

SHARED float share_unpack(uint code)
{
    return to_float(to_int(code)) * (1.0f / 255.0f);
}

/* Depth along the view axis, in 16 bits: 16 stops either side of the picture's `depth_scale`.
 * It never gives DEPTH_NONE. */
SHARED uint depth_pack(float depth, float scale)
{
    const float stops = log2f(confine(depth / scale, 1e-6f, 1e6f));
    return to_uint(to_int(clampf(stops * DEPTH_CODES_PER_STOP + 32768.5f, 0.0f, 65534.0f)));
}

/* log2 of the depth over the scale. */
SHARED float depth_stops(uint code)
{
    return to_float(to_int(code) - 32768) * (1.0f / DEPTH_CODES_PER_STOP);
}

/* Zero for DEPTH_NONE. */
SHARED float depth_unpack(uint code, float scale)
{
    return code == DEPTH_NONE ? 0.0f : scale * exp2f(depth_stops(code));
}

/* From a pixel to where the same point was in the picture before: pixels, x right and y down. */
SHARED uint motion_pack(vec2 motion)
{
    return float_to_half(confine(motion.x, -MOTION_TOP, MOTION_TOP))
           | float_to_half(confine(motion.y, -MOTION_TOP, MOTION_TOP)) << 16;
}

/* log2 of a point's depth in the picture before over its depth now; 0 for the sky. The code is a
 * signed byte that goes as the square root, so slow approaches are the most exact. */
SHARED uint approach_pack(float stops)
{
    const float share = confine(stops * (1.0f / APPROACH_STOPS), -1.0f, 1.0f);
    const uint size = quantise(sqrtf(absf(share)), 127.0f);
    return (share < 0.0f ? 256u - size : size) & 0xffu;
}

SHARED float approach_unpack(uint code)
{
    const float root = to_float(to_int(code ^ 128u) - 128) * (1.0f / 127.0f);
    return root * absf(root) * APPROACH_STOPS;
}

/* Where the centre of a picture's pixel falls among the `count` texels of its backdrop, along one
 * axis. Both cover the same rectangle; texel centres are whole numbers, and the edges hold. */
SHARED float backdrop_place(uint pixel, uint pixels, uint count)
{
    const float texels = to_float(to_int(count));
    const float place = (to_float(to_int(pixel)) + 0.5f) * (texels / to_float(to_int(pixels)));
    return clampf(place - 0.5f, 0.0f, texels - 1.0f);
}

#endif
