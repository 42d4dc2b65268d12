#version 460
/* Reads the batch's trimmed leaves, and writes each one's splats to `staged`, with their span and
 * the sums by block and tile. A workgroup takes a leaf, through the steps of eval/surface.h. Each
 * step queues what needs the next, so that invocations take voxels, seeds and then splats. */
#include "prelude.glsl"

#include "batch.glsl"
#include "eval/surface.h"

#define GROUP 32u
#define ROUGH_AT_ONCE 16u

layout(local_size_x = GROUP) in;

shared uint votes;
shared uint voxels[CHILDREN]; /* the live ones, and then in their place the rough ones */
shared Foot seed_feet[ROUGH_AT_ONCE * SEEDS];
shared vec3 start_positions[FACES * CHILDREN], start_normals[FACES * CHILDREN];
shared uint first_staged;

BatchCell leaf;
List list;

/* Every invocation calls it. Those that join get places in a queue, in order. */
uint queue_place(inout uint queue_length, bool joins)
{
    const uint bit = 1u << gl_LocalInvocationIndex;
    if (joins)
        atomicOr(votes, bit);
    else
        atomicAnd(votes, ~bit);
    barrier();
    const uint joined = votes;
    barrier();
    const uint place = queue_length + bitCount(joined & (bit - 1u));
    queue_length += bitCount(joined);
    return place;
}

void queue_start(inout uint start_count, Foot foot, bool joins)
{
    const uint place = queue_place(start_count, joins);
    if (joins) {
        start_positions[place] = foot.position;
        start_normals[place] = foot.normal;
    }
}

vec3 voxel_centre(uint voxel)
{
    return cell_centre(vec3(child_first(leaf, voxel, 1)), 1.0);
}

uint queue_live_voxels()
{
    const uint lane = gl_LocalInvocationIndex, bit = 1u << lane;
    const uint low = leaf.live[0], high = leaf.live[1];
    if ((low & bit) != 0u)
        voxels[bitCount(low & (bit - 1u))] = lane;
    if ((high & bit) != 0u)
        voxels[bitCount(low) + bitCount(high & (bit - 1u))] = GROUP + lane;
    if (lane == 0u)
        votes = 0u;
    barrier();
    return bitCount(low) + bitCount(high);
}

/* Queues a start for each smooth voxel, and returns how many are rough. */
uint sort_voxels(inout uint start_count, uint live_count)
{
    uint rough_count = 0u;
    for (uint first = 0u; first < live_count; first += GROUP) {
        const uint i = first + gl_LocalInvocationIndex;
        const uint index = i < live_count ? voxels[i] : 0u;
        Voxel voxel = Voxel(Foot(vec3(0.0), vec3(0.0), FAR), false, false);
        if (i < live_count)
            voxel = voxel_at(list, voxel_centre(index));
        queue_start(start_count, voxel.foot, voxel.is_smooth);
        const uint place = queue_place(rough_count, voxel.is_rough);
        if (voxel.is_rough)
            voxels[place] = index;
    }
    barrier();
    return rough_count;
}

void queue_faces(inout uint start_count, uint first_rough, uint count)
{
    const uint lane = gl_LocalInvocationIndex;
    for (uint i = lane; i < count * SEEDS; i += GROUP) {
        const vec3 centre = voxel_centre(voxels[first_rough + i / SEEDS] % CHILDREN);
        const uint seed = i % SEEDS;
        const vec3 offset =
            vec3(seed_offset(seed, 0u), seed_offset(seed, 1u), seed_offset(seed, 2u));
        seed_feet[i] = seed_foot(list, centre, centre + offset);
    }
    barrier();
    Seeds seeds;
    [[unroll]] for (uint seed = 0u; seed < SEEDS; seed++) seeds.feet[seed] =
        seed_feet[min(lane, count - 1u) * SEEDS + seed];
    const Faces faces = faces_of(seeds);
    [[unroll]] for (uint f = 0u; f < FACES; f++)
        queue_start(start_count, faces.feet[f], lane < count && has_foot(faces.feet[f]));
}

Splat splat_of(Settled s)
{
    const vec3 finish = s.matter.finish;
    return Splat(s.foot.position, normal_pack(s.foot.normal),
                 material_pack(s.matter.colour, s.matter.opacity, finish.x, finish.y, finish.z),
                 shape_pack(SPLAT_RADIUS, s.is_thin));
}

/* Returns how many splats it wrote from `first_staged` on. */
uint settle_starts(uint start_count, uint smooth_count)
{
    uint found = 0u;
    for (uint first = 0u; first < start_count; first += GROUP) {
        const uint i = first + gl_LocalInvocationIndex;
        bool is_found = false;
        Splat splat = Splat(vec3(0.0), 0u, Material(0u, 0u), 0u);
        if (i < start_count) {
            const Foot start = Foot(start_positions[i], start_normals[i], 0.0);
            const Settled s = settle(list, start, i >= smooth_count, batch.style);
            is_found = s.is_found;
            splat = splat_of(styled(s, batch.style, leaf.full_count));
        }
        const uint place = queue_place(found, is_found);
        if (is_found && place < start_count)
            batch.staged.at[first_staged + place] = splat;
    }
    return found;
}

void main()
{
    if (!group_has_cell(LEVELS - 1u))
        return;
    leaf = batch.cells.at[group_cell(LEVELS - 1u)];
    list = list_of(leaf);
    if ((leaf.live[0] | leaf.live[1]) == 0u)
        return;

    uint start_count = 0u;
    const uint rough_count = sort_voxels(start_count, queue_live_voxels());
    const uint smooth_count = start_count;
    for (uint first = 0u; first < rough_count; first += ROUGH_AT_ONCE)
        queue_faces(start_count, first, min(rough_count - first, ROUGH_AT_ONCE));
    if (gl_LocalInvocationIndex == 0u)
        first_staged = atomicAdd(LEDGER.splats.used, start_count);
    barrier();

    if (first_staged + start_count > LEDGER.splats.size) {
        fail_pass();
    } else {
        const uint found = settle_starts(start_count, smooth_count);
        if (gl_LocalInvocationIndex == 0u && found > 0u)
            note_staged(leaf, first_staged, found * SPLAT_WORDS);
    }
    check_loops();
}
