#version 460
/* Copies `staged` to `ordered`, in order of key. A workgroup takes a block, whose place is the sum
 * of the words of the tiles before its own, and of the blocks before it in that tile.
 * All its invocations copy each leaf, except that one with gaps is left to a single one. */
#include "prelude.glsl"

#include "batch.glsl"

layout(local_size_x = CHILDREN) in;

shared uint words_before;
shared uint64_t spans[CHILDREN];

void copy_past_gaps(uint to, uint64_t span)
{
    const uint count = uint(span) % SPAN_GAP / SPLAT_WORDS + uint(span) / SPAN_GAP;
    StagedSplats ordered = StagedSplats(batch.ordered);
    for (uint i = 0u; i < count; i++) {
        const Splat splat = batch.staged.at[uint(span >> 32) + i];
        if (splat.shape != 0u)
            ordered.at[to++] = splat;
    }
}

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
    uint to = words_before, own_place = 0u;
    for (uint leaf = 0u; leaf < CHILDREN; leaf++) {
        const uint from = uint(spans[leaf] >> 32) * SPLAT_WORDS;
        const uint words = uint(spans[leaf]);
        for (uint i = lane; i < words && words < SPAN_GAP; i += CHILDREN)
            batch.ordered.at[to + i] = staged.at[from + i];
        own_place = leaf == lane ? to : own_place;
        to += words % SPAN_GAP;
    }
    if (uint(spans[lane]) >= SPAN_GAP)
        copy_past_gaps(own_place / SPLAT_WORDS, spans[lane]);
}
