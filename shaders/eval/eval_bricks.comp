#version 460
/* Reads the batch's leaves, and writes the brick of each that is in the band to `staged`, with its
 * span and the sums by block and tile. A workgroup takes a leaf, through the steps of eval/band.h:
 * invocations take samples, then crossed edges, then words. */
#include "prelude.glsl"

#include "batch.glsl"
#include "eval/band.h"

#define GROUP 32u
#define MASKS 4u /* words with a bit for each sample */

layout(local_size_x = GROUP) in;

shared float distances[BAND_SAMPLES];
shared uint inside[MASKS];
shared uint in_band, many; /* `many` has bit 0 for colours and bit 1 for finishes */
shared uint
    edges[BRICK_EDGES]; /* sample + BRICK_SAMPLES * axis, and then in its place a crossing */
shared Material materials[BRICK_EDGES];
shared uint first_staged;

BatchCell leaf;
List list;

vec3 sample_position(uint index)
{
    const uvec3 steps = uvec3(band_step(index, 0u), band_step(index, 1u), band_step(index, 2u));
    return vec3(leaf.x, leaf.y, leaf.z) + BRICK_OFFSET + vec3(steps);
}

/* The samples beyond the leaf are left out if none of its own is in the band. */
void find_distances()
{
    for (uint first = 0u; first < BAND_SAMPLES; first += GROUP) {
        const uint i = first + gl_LocalInvocationIndex;
        if (i < BAND_SAMPLES && (i < BRICK_SAMPLES || in_band != 0u)) {
            const vec3 p = sample_position(i);
            const Sample s = field_at(list, p);
            float distance = s.distance;
            if (i < BRICK_SAMPLES && is_in_band(distance))
                atomicOr(in_band, 1u);
            if (is_near(list, distance) && s.margin < 0.0)
                distance = settled_distance(list, p, s);
            distances[i] = distance;
            if (distance < 0.0)
                atomicOr(inside[i / 32u], 1u << i % 32u);
        }
        barrier();
    }
}

/* Returns how many are crossed. */
uint queue_edges()
{
    const uint64_t own = uint64_t(inside[1]) << 32 | inside[0];
    const uint bit = 1u << gl_LocalInvocationIndex;
    uint count = 0u;
    /* Not unrolled: glslc 2023.2 crashes as it optimises that. */
    for (uint word = 0u; word < BRICK_EDGES / 32u; word++) {
        const uint axis = word / 2u, face = inside[2u + axis / 2u] >> 16u * (axis % 2u);
        const uint crossed = uint(brick_crossed(own, face, axis) >> 32u * (word % 2u));
        if ((crossed & bit) != 0u)
            edges[count + bitCount(crossed & (bit - 1u))] = 32u * word + gl_LocalInvocationIndex;
        count += bitCount(crossed);
    }
    barrier();
    return count;
}

void find_crossings(uint count)
{
    for (uint i = gl_LocalInvocationIndex; i < count; i += GROUP) {
        const uint from = edges[i] % BRICK_SAMPLES, axis = edges[i] / BRICK_SAMPLES % 3u;
        const vec3 way = vec3(equal(uvec3(axis), uvec3(0u, 1u, 2u)));
        const Crossing c = crossing_on(list, sample_position(from), way, distances[from],
                                       distances[band_next(from, axis)]);
        const Matter m = as_shown(c.matter, batch.style, leaf.full_count);
        edges[i] = crossing_pack(c.along, m.field.gradient);
        materials[i] = material_pack(m.colour, m.opacity, m.finish.x, m.finish.y, m.finish.z);
    }
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < count; i += GROUP)
        atomicOr(many, uint(materials[i].colour != materials[0].colour)
                           | uint(materials[i].finish != materials[0].finish) << 1);
    barrier();
}

uint brick_word(uint word, uint z_counts)
{
    const uint colours = brick_colour_word(z_counts, 0u),
               finishes = brick_finish_word(z_counts, 0u);
    if (word < 2u)
        return word == 0u ? brick_place_pack(leaf.x) | brick_place_pack(leaf.y) << 16 : z_counts;
    if (word < 4u)
        return inside[word];
    if (word < BRICK_HEAD_WORDS) {
        uint bytes = 0u;
        UNROLL
        for (uint i = 0u; i < 4u; i++)
            bytes |= brick_distance_pack(distances[4u * (word - 4u) + i]) << 8u * i;
        return bytes;
    }
    if (word < colours)
        return edges[word - BRICK_HEAD_WORDS];
    return word < finishes ? materials[word - colours].colour : materials[word - finishes].finish;
}

void write_brick(uint count)
{
    const uint z_counts =
        brick_place_pack(leaf.z) | brick_counts_pack(count, (many & 1u) != 0u, many > 1u);
    const uint words = brick_word_count(z_counts);
    const uint room = (words + SPLAT_WORDS - 1u) / SPLAT_WORDS;
    if (gl_LocalInvocationIndex == 0u)
        first_staged = atomicAdd(LEDGER.splats.used, room);
    barrier();
    if (first_staged + room > LEDGER.splats.size) {
        fail_pass();
        return;
    }
    Words staged = Words(batch.staged);
    for (uint word = gl_LocalInvocationIndex; word < words; word += GROUP)
        staged.at[first_staged * SPLAT_WORDS + word] = brick_word(word, z_counts);
    if (gl_LocalInvocationIndex == 0u) {
        note_staged(leaf, first_staged, words);
        atomicAdd(LEDGER.bricks, 1u);
    }
}

void main()
{
    if (!group_has_cell(LEVELS - 1u))
        return;
    leaf = batch.cells.at[group_cell(LEVELS - 1u)];
    list = list_of(leaf);
    if (gl_LocalInvocationIndex < MASKS)
        inside[gl_LocalInvocationIndex] = 0u;
    if (gl_LocalInvocationIndex == 0u)
        in_band = many = 0u;
    barrier();

    find_distances();
    if (in_band != 0u) {
        const uint count = queue_edges();
        find_crossings(count);
        write_brick(count);
    }
    check_loops();
}
