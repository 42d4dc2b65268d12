#version 460
/* Reads the batch's tiles or blocks, and writes their live children, each with a pruned list. A
 * workgroup takes a cell, and an invocation one child. It goes through the cell's list twice: to
 * count the child's entries, and then to write them. */
#include "prelude.glsl"

#include "batch.glsl"
#include "eval/field.h"

layout(local_size_x = CHILDREN) in;

shared uint cell_count, entry_count; /* of all the live children */
shared uint first_cell, first_entry;
shared bool has_room;

/* Run by one invocation. */
void take_room(uint level)
{
    const uint cells_before = atomicAdd(LEDGER.cells[level].used, cell_count);
    const uint entries_before = atomicAdd(LEDGER.entries.used, entry_count);
    has_room = cells_before + cell_count <= LEDGER.cells[level].size
               && entries_before <= LEDGER.entries.size
               && entry_count <= LEDGER.entries.size - entries_before;
    first_cell = LEDGER.cells[level].first + cells_before;
    first_entry = LEDGER.entries.first + entries_before;
    if (!has_room) {
        fail_pass();
        return;
    }
    atomicMax(LEDGER.groups[level].y, (cells_before + cell_count + BATCH_ROW - 1u) / BATCH_ROW);
    if (level + 1u == LEVELS)
        atomicAdd(LEDGER.leaf_entries, entry_count);
}

STRUCT(Pruned)
{
    float distance;
    uint start; /* the last entry that decides the child */
    uint count;
};

/* Writes the entries that matter from `known.start` on, if there is room for `known.count`. */
Pruned prune(List list, vec3 centre, float radius, Pruned known, uint write_at)
{
    Pruned pruned = Pruned(FAR, 0u, 0u);
    uint written = 0u;
    for (uint i = 0u; i < list.count; i++) {
        const uint e = list.entries.at[i];
        const Verdict verdict = judge(list, e, centre, pruned.distance, radius);
        pruned.distance = verdict.distance;
        pruned.start = verdict.decides ? i : pruned.start;
        pruned.count = (verdict.decides ? 0u : pruned.count) + (verdict.matters ? 1u : 0u);
        if (verdict.matters && i >= known.start && written < known.count)
            batch.entries.at[write_at + written++] = e;
    }
    if (known.count > 0u)
        pruned.count = written;
    return pruned;
}

void main()
{
    const uint level = batch.pass, child = gl_LocalInvocationIndex;
    if (!group_has_cell(level))
        return;
    if (child == 0u)
        cell_count = entry_count = 0u;
    barrier();

    const BatchCell cell = batch.cells.at[group_cell(level)];
    List list = list_of(cell);
    const int size = level == PASS_TILES ? BLOCK_SIZE : LEAF_SIZE;
    const ivec3 first = child_first(cell, child, size);
    const vec3 centre = cell_centre(vec3(first), float(size));
    const float radius = cell_radius(float(size), batch.style);

    /* Counted over a slightly wider cell, in case the two passes are compiled to round apart. */
    const Pruned counted = prune(list, centre, radius + batch.grain, Pruned(FAR, 0u, 0u), 0u);
    const bool is_live = cell_is_live(centre, counted.distance, float(size), batch.style);
    const uint cell_rank = is_live ? atomicAdd(cell_count, 1u) : 0u;
    const uint entry_rank = is_live ? atomicAdd(entry_count, counted.count) : 0u;
    barrier();
    if (child == 0u)
        take_room(level + 1u);
    barrier();

    if (is_live && has_room) {
        const uint write_at = first_entry + entry_rank;
        const uint count = prune(list, centre, radius, counted, write_at).count;
        batch.cells.at[first_cell + cell_rank] =
            BatchCell(first.x, first.y, first.z, cell.key * CHILDREN + child, write_at, count,
                      count, uint[](0u, 0u));
    }
    check_loops();
}
