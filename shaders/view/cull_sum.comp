/* One workgroup turns each block's counts into its offsets in the next frontier and in the list of
 * visible clusters, and sizes the dispatches for both. An invocation takes a run of blocks. */
#version 460
#include "prelude.glsl"

#include "cull.glsl"

/* Blocks that are loaded together, so that a GPU waits for memory only once. */
const uint STRIDE = ON_CPU ? 1u : 16u;

void load_counts(out uint64_t counts[STRIDE], uint first, uint end)
{
    UNROLL
    for (uint k = 0u; k < STRIDE; k++)
        counts[k] = args.blocks.at[min(first + k, end - 1u)] * uint(first + k < end);
}

void main()
{
    const uint blocks = (frontier_count() + CULL_BLOCK - 1u) / CULL_BLOCK;
    const uint run = (blocks + CULL_BLOCK - 1u) / CULL_BLOCK;
    const uint first = gl_LocalInvocationIndex * run, end = min(first + run, blocks);
    const uint visible_before = args.tally.at[0].progress.visible.count;

    uint64_t own = 0ul, counts[STRIDE];
    for (uint i = first; i < end; i += STRIDE) {
        load_counts(counts, i, end);
        UNROLL
        for (uint k = 0u; k < STRIDE; k++)
            own += counts[k];
    }
    uint64_t offset = sum_before(own) + packUint2x32(uvec2(0u, visible_before));
    for (uint i = first; i < end; i += STRIDE) {
        load_counts(counts, i, end);
        UNROLL
        for (uint k = 0u; k < STRIDE; k++) {
            if (i + k < end)
                args.blocks.at[i + k] = offset;
            offset += counts[k];
        }
    }

    if (gl_LocalInvocationIndex == CULL_BLOCK - 1u) {
        /* After an overflow the picture will be refused, so nothing more is drawn. */
        const uvec2 wanted = unpackUint2x32(offset);
        const bool overflows = max(wanted.x, wanted.y) > args.entry_capacity;
        const uvec2 total =
            overflows || args.tally.at[0].totals.overflows > 0ul ? uvec2(0u) : wanted;
        args.tally.at[0].progress.frontier[1u - (args.round & 1u)] =
            Work(groups_for((total.x + CULL_BLOCK - 1u) / CULL_BLOCK), total.x);
        args.tally.at[0].progress.visible =
            Work(groups_for((total.y + CULL_BLOCK - 1u) / CULL_BLOCK), total.y);

        args.tally.at[0].totals.overflows += uint(overflows);
    }
}
