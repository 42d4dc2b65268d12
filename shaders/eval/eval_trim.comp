#version 460
/* Reads the batch's leaves. Marks in each the voxels that may hold surface, and prunes its list, in
 * place, to what those need. A workgroup takes a leaf, and an invocation a voxel in each half of
 * it, so that an edit is fetched once for both. Only the last 64 entries are judged one by one;
 * earlier ones stay unless a later one decides every voxel. */
#include "prelude.glsl"

#include "batch.glsl"
#include "eval/field.h"

#define HALF 32u
#define JUDGED 64u

layout(local_size_x = HALF) in;

shared uint live[2], needed[2]; /* bit n of `needed` is the nth entry from the end */
shared uint earliest;

List list;

STRUCT(Trial)
{
    vec3 centre;
    float distance;
    uint64_t matters; /* as `needed` */
    uint start;       /* the last entry that decides the voxel */
};

void try_edit(inout Trial t, Edit edit, uint entry)
{
    const Verdict verdict = judge(list, edit, t.centre, t.distance, cell_radius(1.0, batch.style));
    t.distance = verdict.distance;
    t.matters = (verdict.decides ? 0ul : t.matters << 1) | (verdict.matters ? 1ul : 0ul);
    t.start = verdict.decides ? entry : t.start;
}

void note_trial(Trial t, uint which_half)
{
    if (!cell_is_live(t.centre, t.distance, 1.0, batch.style))
        return;
    atomicOr(live[which_half], 1u << gl_LocalInvocationIndex);
    atomicOr(needed[0], uint(t.matters));
    if (list.count > 32u) {
        atomicOr(needed[1], uint(t.matters >> 32));
        atomicMin(earliest, t.start);
    }
}

Trial trial_of(BatchCell leaf, uint voxel)
{
    return Trial(cell_centre(vec3(child_first(leaf, voxel, 1)), 1.0), FAR, 0ul, 0u);
}

uint entry_from_end(uint n)
{
    return n < list.count ? list.entries.at[list.count - 1u - n] : 0u;
}

void main()
{
    const uint lane = gl_LocalInvocationIndex;
    if (!group_has_cell(LEVELS - 1u))
        return;
    const uint place = group_cell(LEVELS - 1u);
    const BatchCell leaf = batch.cells.at[place];
    list = list_of(leaf);
    if (lane < 2u)
        live[lane] = needed[lane] = 0u;
    if (lane == 0u)
        earliest = list.count;
    barrier();

    Trial low = trial_of(leaf, lane), high = trial_of(leaf, HALF + lane);
    for (uint i = 0u; i < list.count; i++) {
        const Edit edit = list_edit(list, i);
        try_edit(low, edit, i);
        try_edit(high, edit, i);
    }
    note_trial(low, 0u);
    note_trial(high, 1u);
    const uint later = entry_from_end(lane), earlier = entry_from_end(HALF + lane);
    barrier();

    /* The entries that stay close up towards the start of those that were judged. */
    const uint unjudged = list.count - min(list.count, JUDGED);
    const uint middle = unjudged + bitCount(needed[1]);
    if ((needed[1] >> lane & 1u) != 0u)
        list.entries.at[unjudged + bitCount(needed[1] >> lane >> 1)] = earlier;
    if ((needed[0] >> lane & 1u) != 0u)
        list.entries.at[middle + bitCount(needed[0] >> lane >> 1)] = later;
    if (lane == 0u) {
        const uint dropped = min(earliest, unjudged);
        batch.cells.at[place].first_entry = leaf.first_entry + dropped;
        batch.cells.at[place].entry_count = middle + bitCount(needed[0]) - dropped;
        batch.cells.at[place].live = live;
    }
    check_loops();
}
