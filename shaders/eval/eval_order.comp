#version 460
/* Copies `staged` to `ordered`, in order of key. A workgroup takes a block, whose place is the sum
 * of the words of the tiles before its own, and of the blocks before it in that tile. */
#include "prelude.glsl"

#include "batch.glsl"

layout(local_size_x = CHILDREN) in;

shared uint words_before;
shared uint64_t spans[CHILDREN];

void main()
{
    const uint lane = gl_LocalInvocationIndex, block = group_index(), tile = block / CHILDREN;
    if (earlier_pass_failed() || tile >= LEDGER.cells[0].used || batch.block_words.at[block] == 0u)
        return;
    if (lane == 0u)
        words_before = 0u;
    spans[lane] = batch.leaf_spans.at[block * CHILDREN + lane];
    barrier();

    uint share = lane < block % CHILDREN ? batch.block_words.at[tile * CHILDREN + lane] : 0u;
    for (uint earlier = lane; earlier < tile; earlier += CHILDREN)
        share += LEDGER.tile_words[earlier];
    atomicAdd(words_before, share);
    barrier();

    Words staged = Words(batch.staged);
    uint to = words_before;
    for (uint leaf = 0u; leaf < CHILDREN; leaf++) {
        const uint from = uint(spans[leaf] >> 32) * SPLAT_WORDS;
        const uint words = uint(spans[leaf]);
        for (uint i = lane; i < words; i += CHILDREN)
            batch.ordered.at[to + i] = staged.at[from + i];
        to += words;
    }
}
