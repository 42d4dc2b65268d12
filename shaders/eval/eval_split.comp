#version 460
/* Reads the batch's tiles or blocks, and writes their live children, each with a pruned list. A
 * workgroup takes a cell, and an invocation one child. It judges the cell's list a page at a time,
 * noting in a word which entries matter, and once it knows how many do it copies those. */
#include "prelude.glsl"

#include "batch.glsl"
#include "eval/field.h"

#define PAGE 32u

layout(local_size_x = CHILDREN) in;

/* Tiles are too few to hide the wait for each edit, so a page of them is fetched side by side. */
shared EditWords page[PAGE];
shared uint cell_count, entry_count; /* of all the live children */
shared uint first_cell, first_entry, first_note;
shared bool has_room;

List list;

/* Run by one invocation, as is the next. */
uint take_entries(uint count)
{
    const uint before = count > 0u ? atomicAdd(LEDGER.entries.used, count) : 0u;
    if (before > LEDGER.entries.size || count > LEDGER.entries.size - before) {
        has_room = false;
        fail_pass();
    }
    return LEDGER.entries.first + before;
}

void take_cells(uint level)
{
    const uint before = atomicAdd(LEDGER.cells[level].used, cell_count);
    first_cell = LEDGER.cells[level].first + before;
    if (before + cell_count > LEDGER.cells[level].size) {
        has_room = false;
        fail_pass();
        return;
    }
    atomicMax(LEDGER.groups[level].y, (before + cell_count + BATCH_ROW - 1u) / BATCH_ROW);
    if (level + 1u == LEVELS)
        atomicAdd(LEDGER.leaf_entries, entry_count);
}

/* Where this child keeps its word for the page at that entry; the last page's needs no place. */
uint note_place(uint first)
{
    return first_note + first / PAGE * CHILDREN + gl_LocalInvocationIndex;
}

void fetch_page(uint first, uint count)
{
    barrier();
    [[unroll]] for (uint turn = 0u; turn < PAGE * EDIT_QUADS / CHILDREN; turn++)
    {
        const uint i = turn * CHILDREN + gl_LocalInvocationIndex;
        const uint edit = i / EDIT_QUADS, quad = i % EDIT_QUADS;
        if (edit < count)
            page[edit].quads[quad] = list.edits.at[list.entries.at[first + edit]].quads[quad];
    }
    barrier();
}

STRUCT(Pruned)
{
    float distance;
    uint start; /* the last entry that decides the child */
    uint count; /* of those that matter from there on */
    uint last_note;
};

Pruned prune(vec3 centre, float radius)
{
    Pruned pruned = Pruned(FAR, 0u, 0u, 0u);
    for (uint first = 0u; first < list.count; first += PAGE) {
        const uint count = min(list.count - first, PAGE);
        fetch_page(first, count);
        uint matters = 0u;
        for (uint i = 0u; i < count; i++) {
            const Verdict verdict =
                judge(list, edit_from(page[i]), centre, pruned.distance, radius);
            pruned.distance = verdict.distance;
            pruned.start = verdict.decides ? first + i : pruned.start;
            matters |= verdict.matters ? 1u << i : 0u;
        }
        if (pruned.start >= first) {
            matters &= ~0u << pruned.start - first;
            pruned.count = 0u;
        }
        pruned.count += bitCount(matters);
        pruned.last_note = matters;
        if (first + PAGE < list.count)
            batch.entries.at[note_place(first)] = matters;
    }
    return pruned;
}

void copy_entries(uint to, Pruned pruned)
{
    for (uint first = pruned.start / PAGE * PAGE; first < list.count; first += PAGE) {
        uint matters =
            first + PAGE < list.count ? batch.entries.at[note_place(first)] : pruned.last_note;
        for (; matters != 0u; matters &= matters - 1u)
            batch.entries.at[to++] = list.entries.at[first + findLSB(matters)];
    }
}

void main()
{
    const uint level = batch.pass, child = gl_LocalInvocationIndex;
    if (!group_has_cell(level))
        return;
    const BatchCell cell = batch.cells.at[group_cell(level)];
    list = list_of(cell);
    if (child == 0u) {
        cell_count = entry_count = 0u;
        has_room = true;
        first_note = take_entries((max(list.count, 1u) - 1u) / PAGE * CHILDREN);
    }
    barrier();
    if (!has_room)
        return;

    const int size = level == PASS_TILES ? BLOCK_SIZE : LEAF_SIZE;
    const ivec3 first = child_first(cell, child, size);
    const vec3 centre = cell_centre(vec3(first), float(size));
    const Pruned pruned = prune(centre, cell_radius(float(size), batch.style));
    const bool is_live = cell_is_live(centre, pruned.distance, float(size), batch.style);
    const uint cell_rank = is_live ? atomicAdd(cell_count, 1u) : 0u;
    const uint entry_rank = is_live ? atomicAdd(entry_count, pruned.count) : 0u;
    barrier();
    if (child == 0u) {
        first_entry = take_entries(entry_count);
        take_cells(level + 1u);
    }
    barrier();

    if (is_live && has_room) {
        const uint to = first_entry + entry_rank;
        copy_entries(to, pruned);
        batch.cells.at[first_cell + cell_rank] =
            BatchCell(first.x, first.y, first.z, cell.key * CHILDREN + child, to, pruned.count,
                      pruned.count, uint[](0u, 0u), 0u);
    }
    check_loops();
}
