/* One brick: 4 x 4 x 4 samples of a distance field near its surface, and the places where that
 * surface crosses the edges between samples. Shared by C and GLSL. Lengths are in voxels.
 *
 * Sample `s` of a brick is x + 4y + 16z, and lies at BRICK_SIZE * place + (x, y, z) + BRICK_OFFSET
 * from the stream's origin. It owns the three edges that leave it towards +X, +Y and +Z.
 *
 * A brick is a run of words: a Brick; a crossing for each of its crossed edges, those along X first
 * and then by sample; and their colours, then their finishes, each either one for every crossing or
 * one for all. */
#ifndef IMPASTO_BRICK_H
#define IMPASTO_BRICK_H

#include "splat/splat.h"

#define BRICK_SIZE 4
#define BRICK_SAMPLES 64u
#define BRICK_EDGES 192u
#define BRICK_OFFSET 0.4637f

/* A sample is in a brick if it is this near the surface, outside or inside. So every cube of eight
 * samples that the surface passes through is whole, and a place with no brick is all of one sign.
 */
#define BRICK_BAND_OUTSIDE 2.625f
#define BRICK_BAND_INSIDE 1.75f

#define BRICK_STEPS 32.0f /* of a stored distance, in a voxel */

#define BRICK_MANY_COLOURS 0x1000000u
#define BRICK_MANY_FINISHES 0x2000000u

STRUCT(Brick)
{
    uint xy;       /* its place, in signed 16-bit numbers: x low and y high */
    uint z_counts; /* z; then a byte, the number of crossings; then the BRICK_MANY flags */
    /* Whether the samples just past its +X, +Y and +Z faces are inside: 16 bits each, by the two
     * other axes in order. They say which of the edges that leave the brick have crossings. Where
     * rounding decides, a neighbour may disagree; then the neighbour has the sample's true sign. */
    uint beyond[2];
    uint distances[16]; /* a byte each: brick_distance_pack() */
};
ASSERT_SIZE(Brick, 80);

#define BRICK_HEAD_WORDS 20u
#define BRICK_WORDS_LIMIT (BRICK_HEAD_WORDS + 3u * BRICK_EDGES)

/* Along X, Y or Z, in bricks. */
SHARED int brick_place(uint xy, uint z_counts, uint axis)
{
    const uint bits = (axis == 2u ? z_counts : xy >> 16u * axis) & 0xffffu;
    return to_int(bits ^ 0x8000u) - 0x8000;
}

/* The 16 bits of a place, from the brick's first voxel on that axis. */
SHARED uint brick_place_pack(int first)
{
    return to_uint(first / BRICK_SIZE) & 0xffffu;
}

/* The bits of `z_counts` above z. */
SHARED uint brick_counts_pack(uint crossings, bool many_colours, bool many_finishes)
{
    return crossings << 16 | (many_colours ? BRICK_MANY_COLOURS : 0u)
           | (many_finishes ? BRICK_MANY_FINISHES : 0u);
}

SHARED uint brick_crossing_count(uint z_counts)
{
    return bits_of(z_counts, 16u, 8u);
}

/* Where a crossing's colour and finish lie, and where the brick ends, in words from its start. The
 * crossing itself is at BRICK_HEAD_WORDS + crossing. */
SHARED uint brick_colour_word(uint z_counts, uint crossing)
{
    return BRICK_HEAD_WORDS + brick_crossing_count(z_counts)
           + ((z_counts & BRICK_MANY_COLOURS) != 0u ? crossing : 0u);
}

SHARED uint brick_finish_word(uint z_counts, uint crossing)
{
    return brick_colour_word(z_counts, brick_crossing_count(z_counts) - 1u) + 1u
           + ((z_counts & BRICK_MANY_FINISHES) != 0u ? crossing : 0u);
}

SHARED uint brick_word_count(uint z_counts)
{
    const uint count = brick_crossing_count(z_counts);
    return count == 0u ? BRICK_HEAD_WORDS : brick_finish_word(z_counts, count - 1u) + 1u;
}

/* A byte that is below 128 just if the distance is below zero. It saturates at four voxels. */
SHARED uint brick_distance_pack(float distance)
{
    return to_uint(to_int(floorf(clampf(distance * BRICK_STEPS, -128.0f, 127.0f))) + 128);
}

/* It may understate the true distance, as it does in blends and on stretched shapes. */
SHARED float brick_distance_unpack(uint byte)
{
    return (to_float(to_int(byte)) - 127.5f) * (1.0f / BRICK_STEPS);
}

/* Masks have a bit for each sample. These are the samples whose coordinate on an axis is 0. */
SHARED uint64_t brick_low_face(uint axis)
{
    return axis == 0u ? 0x1111111111111111ul : axis == 1u ? 0x000f000f000f000ful : 0xfffful;
}

/* How far apart the numbers of two neighbouring samples are. */
SHARED uint brick_stride(uint axis)
{
    return 1u << 2u * axis;
}

/* A face's 16 bits of `beyond`, as a mask of the low face of the next brick. */
SHARED uint64_t brick_face_mask(uint face, uint axis)
{
    uint64_t mask = face & 0xffffu;
    if (axis == 2u)
        return mask;
    mask = (mask | mask << 24) & 0x000000ff000000fful;
    mask = (mask | mask << 12) & brick_low_face(1u);
    if (axis == 1u)
        return mask;
    mask = (mask | mask << 6) & 0x0303030303030303ul;
    return (mask | mask << 3) & brick_low_face(0u);
}

/* A mask as it is one step further along an axis, given the mask of the next brick that way. */
SHARED uint64_t brick_step(uint64_t mask, uint64_t next, uint axis)
{
    const uint64_t low = brick_low_face(axis);
    return (mask & ~low) >> brick_stride(axis) | (next & low) << 3u * brick_stride(axis);
}

/* The samples whose edge along an axis has a crossing. `face` is that axis's bits of `beyond`. */
SHARED uint64_t brick_crossed(uint64_t inside, uint face, uint axis)
{
    return inside ^ brick_step(inside, brick_face_mask(face, axis), axis);
}

/* A byte for how far along its edge it lies, then the outward normal's octahedron: x and y in 12
 * bits each, from 0 to 4094, so that the axes are exact. */
SHARED uint crossing_pack(float along, vec3 normal)
{
    const vec2 p = octahedron_from(normal);
    return quantise(along, 255.0f) | quantise(p.x * 0.5f + 0.5f, 4094.0f) << 8
           | quantise(p.y * 0.5f + 0.5f, 4094.0f) << 20;
}

/* From 0 at the edge's own sample to 1 at the next. */
SHARED float crossing_along(uint crossing)
{
    return byte_fraction(crossing, 0u);
}

SHARED vec3 crossing_normal(uint crossing)
{
    return octahedron_to(
        vec2(to_float(to_int(bits_of(crossing, 8u, 12u)) - 2047) * (1.0f / 2047.0f),
             to_float(to_int(crossing >> 20) - 2047) * (1.0f / 2047.0f)));
}

#endif
