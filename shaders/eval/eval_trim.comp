#version 460
/* Reads the batch's leaves. Marks in each the voxels that may hold surface, and prunes its list, in
 * place, to what those need. A workgroup takes a leaf, and an invocation a voxel. Only the last 64
 * entries are judged one by one; earlier ones stay unless a later one decides every voxel. */
#include "prelude.glsl"

#include "batch.glsl"
#include "eval/field.h"

layout(local_size_x = CHILDREN) in;

shared uint live[2], needed[2]; /* bit n of `needed` is the nth entry from the end */
shared uint earliest;

void main()
{
    const uint voxel = gl_LocalInvocationIndex;
    if (!group_has_cell(LEVELS - 1u))
        return;
    const uint place = group_cell(LEVELS - 1u);
    const BatchCell leaf = batch.cells.at[place];
    List list = list_of(leaf);
    if (voxel < 2u)
        live[voxel] = needed[voxel] = 0u;
    if (voxel == 0u)
        earliest = list.count;
    barrier();

    const vec3 centre = cell_centre(vec3(child_first(leaf, voxel, 1)), 1.0);
    float distance = FAR;
    uint64_t matters = 0ul;
    uint start = 0u;
    for (uint i = 0u; i < list.count; i++) {
        const Verdict verdict =
            judge(list, list.entries.at[i], centre, distance, cell_radius(1.0, batch.style));
        distance = verdict.distance;
        matters = (verdict.decides ? 0ul : matters << 1) | (verdict.matters ? 1ul : 0ul);
        start = verdict.decides ? i : start;
    }
    if (cell_is_live(centre, distance, 1.0, batch.style)) {
        atomicOr(live[voxel / 32u], 1u << voxel % 32u);
        atomicOr(needed[0], uint(matters));
        if (list.count > 32u) {
            atomicOr(needed[1], uint(matters >> 32));
            atomicMin(earliest, start);
        }
    }
    const uint own_entry = voxel < list.count ? list.entries.at[list.count - 1u - voxel] : 0u;
    groupMemoryBarrier();
    barrier();

    /* The entries that stay close up towards the start of the last 64. */
    const uint unjudged = list.count - min(list.count, CHILDREN);
    const uint64_t staying = uint64_t(needed[1]) << 32 | needed[0];
    const uint64_t before = staying >> voxel >> 1;
    if ((staying >> voxel & 1ul) != 0ul)
        list.entries.at[unjudged + bitCount(uint(before)) + bitCount(uint(before >> 32))] =
            own_entry;
    if (voxel == 0u) {
        const uint dropped = min(earliest, unjudged);
        batch.cells.at[place].first_entry = leaf.first_entry + dropped;
        batch.cells.at[place].entry_count =
            unjudged - dropped + bitCount(needed[0]) + bitCount(needed[1]);
        batch.cells.at[place].live = live;
    }
    check_loops();
}
