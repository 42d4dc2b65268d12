/* What the passes over a batch share. */
#include "eval/batch.h"

ARGUMENTS(Batch, batch);

#define LEDGER batch.ledger.at[0]

/* The same for a whole dispatch, which can change `failed_pass` only to its own number. */
bool earlier_pass_failed()
{
    return LEDGER.failed_pass < batch.pass;
}

void fail_pass()
{
    atomicMin(LEDGER.failed_pass, batch.pass);
}

/* Whether this workgroup has a cell of that level to work on. */
bool group_has_cell(uint level)
{
    return !earlier_pass_failed() && group_index() < LEDGER.cells[level].used;
}

uint group_cell(uint level)
{
    return LEDGER.cells[level].first + group_index();
}

List list_of(BatchCell cell)
{
    return List(batch.edits, batch.pieces, Words(uint64_t(batch.entries) + 4ul * cell.first_entry),
                cell.entry_count, batch.grain);
}

/* The lowest voxel of a child that is `size` voxels wide. */
ivec3 child_first(BatchCell cell, uint child, int size)
{
    const ivec3 steps = ivec3(child_step(child, 0u), child_step(child, 1u), child_step(child, 2u));
    return ivec3(cell.x, cell.y, cell.z) + steps * size;
}

void add_to_sums(uint key, uint words)
{
    atomicAdd(batch.block_words.at[key / CHILDREN], words);
    atomicAdd(LEDGER.tile_words[key / (CHILDREN * CHILDREN)], words);
}

/* Run by one invocation, once a leaf has its place in `staged`. */
void note_staged(BatchCell leaf, uint first, uint words)
{
    batch.leaf_spans.at[leaf.key] = uint64_t(first) << 32 | words;
    add_to_sums(leaf.key, words);
}

/* lavapipe 22.3 allows a shader 65,535 loop iterations in all, and after them silently runs every
 * loop once. So each invocation ends by seeing whether a loop can still run twice. */
void check_loops()
{
    uint doubled = 1u;
    [[dont_unroll]] for (uint i = 0u; i < LEDGER.two; i++) doubled *= 2u;
    if (doubled != 4u) {
        atomicOr(LEDGER.loops_cut, 1u);
        fail_pass();
    }
}
