#version 460
/* Copies `staged` to `ordered`, in order of key. A workgroup takes a block, whose place is the sum
 * of the splats of the tiles before its own, and of the blocks before it in that tile. */
#include "prelude.glsl"

#include "batch.glsl"

#define SPLAT_WORDS (Splat_bytes / 4u)

layout(local_size_x = CHILDREN) in;

shared uint splats_before;
shared uint spans[CHILDREN];

void main()
{
    const uint lane = gl_LocalInvocationIndex, block = group_index(), tile = block / CHILDREN;
    if (earlier_pass_failed() || tile >= LEDGER.cells[0].used || batch.block_splats.at[block] == 0u)
        return;
    if (lane == 0u)
        splats_before = 0u;
    spans[lane] = batch.leaf_spans.at[block * CHILDREN + lane];
    barrier();

    uint share = lane < block % CHILDREN ? batch.block_splats.at[tile * CHILDREN + lane] : 0u;
    for (uint earlier = lane; earlier < tile; earlier += CHILDREN)
        share += LEDGER.tile_splats[earlier];
    atomicAdd(splats_before, share);
    barrier();

    Words staged = Words(batch.staged);
    uint to = splats_before * SPLAT_WORDS;
    for (uint leaf = 0u; leaf < CHILDREN; leaf++) {
        const uint from = (spans[leaf] >> 8) * SPLAT_WORDS;
        const uint words = (spans[leaf] & 0xffu) * SPLAT_WORDS;
        for (uint i = lane; i < words; i += CHILDREN)
            batch.ordered.at[to + i] = staged.at[from + i];
        to += words;
    }
}
