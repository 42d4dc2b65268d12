/* One splat, as points and clusters streams hold it. Shared by C and GLSL. */
#ifndef IMPASTO_SPLAT_H
#define IMPASTO_SPLAT_H

#include "base/colour.h"

/* A disc of this radius, in spacings, at each point of a surface's voxels leaves no gap. */
#define SPLAT_RADIUS 0.875f

#define SPLAT_TWO_SIDED 0x10000u

STRUCT(Material)
{
    uint colour; /* bytes from the lowest: sRGB red, green and blue, then opacity */
    uint finish; /* a byte of gloss, a byte of metal, then glow as a half float */
};

STRUCT(Splat)
{
    vec3 position; /* about the stream's origin */
    uint normal;   /* normal_pack() */
    Material material;
    uint shape; /* the radius in voxels as a half float; SPLAT_TWO_SIDED */
};
ASSERT_SIZE(Splat, 28);

/* Unfolds the unit sphere into the square from -1 to 1, with +Z at its centre. `n` is not zero. */
SHARED vec2 octahedron_from(vec3 n)
{
    const float scale = 1.0f / (absf(n.x) + absf(n.y) + absf(n.z));
    const float fold = maxf(-n.z * scale, 0.0f);
    return vec2(n.x * scale + (n.x >= 0.0f ? fold : -fold),
                n.y * scale + (n.y >= 0.0f ? fold : -fold));
}

SHARED vec3 octahedron_to(vec2 p)
{
    const float z = 1.0f - absf(p.x) - absf(p.y);
    const float fold = maxf(-z, 0.0f);
    return normalize(
        vec3(p.x - (p.x >= 0.0f ? fold : -fold), p.y - (p.y >= 0.0f ? fold : -fold), z));
}

/* The octahedron's x then y, each 16 bits from 0 to 65534, so that the axes are exact. */
SHARED uint normal_pack(vec3 n)
{
    const vec2 p = octahedron_from(n);
    return quantise(p.x * 0.5f + 0.5f, 65534.0f) | quantise(p.y * 0.5f + 0.5f, 65534.0f) << 16;
}

SHARED vec3 normal_unpack(uint word)
{
    return octahedron_to(vec2(to_float(to_int(word & 0xffffu) - 32767) * (1.0f / 32767.0f),
                              to_float(to_int(word >> 16) - 32767) * (1.0f / 32767.0f)));
}

/* A glow below zero, down to -1, is painted shade: nothing needs both. Zero has no sign. */
SHARED uint glow_pack(float glow)
{
    const uint bits = float_to_half(maxf(glow, -1.0f));
    return bits == 0x8000u ? 0u : bits;
}

/* Whether a finish's glow is finite, and no less than -1. */
SHARED bool finish_is_possible(uint finish)
{
    return (finish >> 16 & 0x7fffu) < (finish >> 31 == 0u ? 0x7c00u : 0x3c01u);
}

/* The colour is already sRGB. All but glow run from 0 to 1. */
SHARED Material material_pack(vec3 srgb, float opacity, float gloss, float metal, float glow)
{
    Material m;
    m.colour = quantise(srgb.x, 255.0f) | quantise(srgb.y, 255.0f) << 8
               | quantise(srgb.z, 255.0f) << 16 | quantise(opacity, 255.0f) << 24;
    m.finish = quantise(gloss, 255.0f) | quantise(metal, 255.0f) << 8 | glow_pack(glow) << 16;
    return m;
}

/* One byte of a word as a number from 0 to 1. */
SHARED float byte_fraction(uint word, uint index)
{
    return to_float(to_int(bits_of(word, 8u * index, 8u))) * (1.0f / 255.0f);
}

/* In linear light. */
SHARED vec3 material_colour(Material m)
{
    return vec3(srgb_to_linear(byte_fraction(m.colour, 0u)),
                srgb_to_linear(byte_fraction(m.colour, 1u)),
                srgb_to_linear(byte_fraction(m.colour, 2u)));
}

SHARED float material_opacity(Material m)
{
    return byte_fraction(m.colour, 3u);
}

SHARED float material_gloss(Material m)
{
    return byte_fraction(m.finish, 0u);
}

SHARED float material_metal(Material m)
{
    return byte_fraction(m.finish, 1u);
}

/* Below zero for shade. */
SHARED float material_glow(Material m)
{
    return half_to_float(m.finish >> 16);
}

/* The radius is in voxels. */
SHARED uint shape_pack(float radius, bool two_sided)
{
    return float_to_half(radius) | (two_sided ? SPLAT_TWO_SIDED : 0u);
}

SHARED float shape_radius(uint shape)
{
    return half_to_float(shape & 0xffffu);
}

#endif
