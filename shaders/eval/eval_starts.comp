#version 460
/* Reads the batch's trimmed leaves, queues the starts of each one's splats, and takes their room in
 * `staged`. A workgroup takes a leaf; invocations take its live voxels, and then the seeds of the
 * rough ones. Shared memory decides how many leaves a GPU works on at once, so it holds little. */
#include "prelude.glsl"

#include "batch.glsl"
#include "eval/surface.h"

#define GROUP 32u
#define ROUGH_AT_ONCE (GROUP / SEEDS)

layout(local_size_x = GROUP) in;

shared uint votes, first_queued;
/* The live voxels, and then in their place the rough ones: each with CHILDREN times the first entry
 * that its seeds need, and with bit n % 32 of `needs` set if they need the nth. */
shared uint voxels[CHILDREN], needs[CHILDREN];
shared Foot seed_feet[GROUP];
/* Starts wait here, so that those of one leaf stay together in the queue. */
shared struct {
    vec3 position, normal;
} waiting[GROUP];

BatchCell leaf;
List list;
uint leaf_place, queued_count, waiting_count;

/* Every invocation calls it, and learns which of them said yes, a bit each. */
uint vote(bool yes)
{
    const uint bit = 1u << gl_LocalInvocationIndex;
    if (yes)
        atomicOr(votes, bit);
    else
        atomicAnd(votes, ~bit);
    barrier();
    const uint all = votes;
    barrier();
    return all;
}

uint rank_among(uint invocations)
{
    return bitCount(invocations & ((1u << gl_LocalInvocationIndex) - 1u));
}

void queue_waiting(bool are_rough)
{
    const uint lane = gl_LocalInvocationIndex;
    if (waiting_count == 0u)
        return;
    if (lane == 0u)
        first_queued = are_rough ? atomicAdd(LEDGER.rough_starts, waiting_count)
                                 : atomicAdd(LEDGER.smooth_starts, waiting_count);
    barrier();
    const uint place = first_queued + lane, room = LEDGER.splats.size;
    if (lane < waiting_count && place < room)
        Starts(batch.ordered).at[are_rough ? place : room - 1u - place] = Start(
            waiting[lane].position, waiting[lane].normal, leaf_place << 8 | queued_count + lane);
    barrier();
    queued_count += waiting_count;
    waiting_count = 0u;
}

/* Every invocation calls it. False if none of them has a start. */
bool add_starts(Foot foot, bool has_start, bool are_rough)
{
    const uint added = vote(has_start);
    if (waiting_count + bitCount(added) > GROUP)
        queue_waiting(are_rough);
    if (has_start) {
        waiting[waiting_count + rank_among(added)].position = foot.position;
        waiting[waiting_count + rank_among(added)].normal = foot.normal;
    }
    waiting_count += bitCount(added);
    return added != 0u;
}

vec3 voxel_centre(uint voxel)
{
    return cell_centre(vec3(child_first(leaf, voxel, 1)), 1.0);
}

uint list_live_voxels()
{
    const uint lane = gl_LocalInvocationIndex, low = leaf.live[0], high = leaf.live[1];
    if ((low >> lane & 1u) != 0u)
        voxels[rank_among(low)] = lane;
    if ((high >> lane & 1u) != 0u)
        voxels[bitCount(low) + rank_among(high)] = GROUP + lane;
    if (lane == 0u)
        votes = 0u;
    barrier();
    return bitCount(low) + bitCount(high);
}

/* The field at a voxel's centre. Seeds lie so near it that they need only about half the list. */
Sample field_for_seeds(out uint first_needed, out uint needed, vec3 centre)
{
    Sample solid = empty_space();
    first_needed = needed = 0u;
    for (uint i = 0u; i < list.count; i++) {
        const Edit edit = list_edit(list, i);
        if (edit.operation == EDIT_PAINT)
            continue;
        const Sample shape = shape_at(list, edit, centre, RIVAL_REACH);
        const Verdict verdict = verdict_on(edit, shape, solid.distance, SEED_REACH + list.grain);
        first_needed = verdict.decides ? i : first_needed;
        needed |= verdict.matters ? 1u << i % 32u : 0u;
        solid = applied(solid, shape, edit.operation, edit.blend);
    }
    return solid;
}

Sample field_at_seed(vec3 seed, uint first_needed, uint needed)
{
    Sample solid = empty_space();
    for (uint i = 0u; i < list.count; i++) {
        if (i < first_needed || (needed >> i % 32u & 1u) == 0u)
            continue;
        const Edit edit = list_edit(list, i);
        if (edit.operation != EDIT_PAINT)
            solid = applied(solid, shape_at(list, edit, seed, 0.0), edit.operation, edit.blend);
    }
    return solid;
}

/* Adds a start for each smooth voxel, and returns how many are rough. */
uint sort_voxels(uint live_count)
{
    uint rough_count = 0u;
    for (uint first = 0u; first < live_count; first += GROUP) {
        const uint i = first + gl_LocalInvocationIndex, index = voxels[min(i, live_count - 1u)];
        const vec3 centre = voxel_centre(index);
        uint first_needed, needed;
        const Voxel voxel = voxel_of(centre, field_for_seeds(first_needed, needed, centre));
        add_starts(voxel.foot, i < live_count && voxel.is_smooth, false);
        const bool is_rough = i < live_count && voxel.is_rough;
        const uint rough = vote(is_rough), place = rough_count + rank_among(rough);
        if (is_rough) {
            voxels[place] = first_needed * CHILDREN + index;
            needs[place] = needed;
        }
        rough_count += bitCount(rough);
    }
    barrier();
    return rough_count;
}

void find_seed_feet(uint first_rough, uint count)
{
    const uint i = gl_LocalInvocationIndex;
    if (i < count * SEEDS) {
        const uint rough = first_rough + i / SEEDS, n = i % SEEDS;
        const vec3 centre = voxel_centre(voxels[rough] % CHILDREN);
        const vec3 seed = centre + vec3(seed_offset(n, 0u), seed_offset(n, 1u), seed_offset(n, 2u));
        const Sample s = field_at_seed(seed, voxels[rough] / CHILDREN, needs[rough]);
        seed_feet[i] = seed_foot(centre, seed, s);
    }
    barrier();
}

/* The next face of the seeds from `first` on, which it uses up. Unrolled, the loops would need
 * more registers than all the rest. */
Foot take_face(uint first)
{
    Foot leader = seed_feet[first];
    [[dont_unroll]] for (uint i = 1u; i < SEEDS; i++) leader =
        deeper_of(leader, seed_feet[first + i]);
    if (!has_foot(leader))
        return leader;
    Face face = face_led_by(leader);
    [[dont_unroll]] for (uint i = first; i < first + SEEDS; i++)
    {
        face = face_offered(face, seed_feet[i]);
        seed_feet[i].height = face.height_left;
    }
    return face_mean(face);
}

void add_faces(uint count)
{
    [[dont_unroll]] for (uint f = 0u; f < FACES; f++)
    {
        Foot face = Foot(vec3(0.0), vec3(0.0), FAR);
        if (gl_LocalInvocationIndex < count)
            face = take_face(gl_LocalInvocationIndex * SEEDS);
        if (!add_starts(face, has_foot(face), true))
            break;
    }
}

/* Run by one invocation. Both ends of the queue have room if all the leaves have it here. */
void take_room()
{
    const uint first = atomicAdd(LEDGER.splats.used, queued_count);
    if (first + queued_count > LEDGER.splats.size)
        fail_pass();
    batch.cells.at[leaf_place].first_staged = first;
    note_staged(leaf, first, queued_count * SPLAT_WORDS);
}

void main()
{
    if (!group_has_cell(LEVELS - 1u))
        return;
    leaf_place = group_cell(LEVELS - 1u);
    leaf = batch.cells.at[leaf_place];
    list = list_of(leaf);
    queued_count = waiting_count = 0u;
    if ((leaf.live[0] | leaf.live[1]) == 0u)
        return;

    const uint rough_count = sort_voxels(list_live_voxels());
    queue_waiting(false);
    for (uint first = 0u; first < rough_count; first += ROUGH_AT_ONCE) {
        const uint count = min(rough_count - first, ROUGH_AT_ONCE);
        find_seed_feet(first, count);
        add_faces(count);
    }
    queue_waiting(true);
    if (gl_LocalInvocationIndex == 0u && queued_count > 0u)
        take_room();
    check_loops();
}
