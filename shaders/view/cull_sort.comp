/* An invocation carries out one verdict: it moves its entry to the list of visible clusters, or
 * writes the entry's children to the next frontier. The last workgroup sets up the next round. */
#version 460
#include "prelude.glsl"

#include "cull.glsl"

shared uint children_before, visible_before;

/* Where a block's entries go in the two lists: after those of the stretches before its own, and of
 * the blocks before it in that. All of the workgroup must call it, once. */
uvec2 offsets_of(uint block)
{
    const uint lane = gl_LocalInvocationIndex, stretch = block / CULL_BLOCK;
    uint64_t sum = lane < block % CULL_BLOCK ? args.blocks.at[stretch * CULL_BLOCK + lane] : 0ul;
    for (uint i = lane; i <= stretch; i += CULL_BLOCK)
        sum += args.tally.at[0].progress.sums[args.round & 1u][i];

    if (lane == 0u)
        children_before = visible_before = 0u;
    barrier();
    if (sum != 0ul) {
        atomicAdd(children_before, unpackUint2x32(sum).x);
        atomicAdd(visible_before, unpackUint2x32(sum).y);
    }
    barrier();
    return uvec2(children_before, visible_before);
}

/* After an overflow the picture will be refused, so nothing more is drawn. */
void close_round(uvec2 wanted)
{
    const uint lane = gl_LocalInvocationIndex, next = 1u - (args.round & 1u);
    for (uint i = lane + 1u; i < CULL_SUMS; i += CULL_BLOCK)
        args.tally.at[0].progress.sums[next][i] = 0ul;
    if (lane == 0u) {
        const bool overflows = max(wanted.x, wanted.y) > args.entry_capacity;
        const uvec2 total =
            overflows || args.tally.at[0].totals.overflows > 0ul ? uvec2(0u) : wanted;
        args.tally.at[0].progress.sums[next][0] = packUint2x32(uvec2(0u, total.y));
        args.tally.at[0].progress.frontier[next] = Work(groups_for(cull_blocks(total.x)), total.x);
        args.tally.at[0].progress.visible = Work(groups_for(cull_blocks(total.y)), total.y);
        args.tally.at[0].totals.overflows += uint(overflows);
    }
}

void main()
{
    const uint index = THREAD_INDEX, count = frontier_count(), last = cull_blocks(count) - 1u;
    const uvec2 offsets = offsets_of(min(group_index(), last));
    if (group_index() == last)
        close_round(offsets + unpackUint2x32(args.blocks.at[last]));
    if (index >= count)
        return;
    const uint word = args.verdicts.at[index], verdict = word & 0xffu,
               within = bits_of(word, 8u, 16u);
    Entry entry = frontier_entry(index);
    entry.cluster += word >> 24;

    if (verdict == VISIBLE) {
        if (offsets.y + within < args.entry_capacity)
            args.visible.at[offsets.y + within] = entry;
    } else if (verdict > 0u) {
        const uint child =
            args.instances.at[entry.owner >> VIEW_BITS].clusters.at[entry.cluster].first_child;
        const uint place = offsets.x + within;
        for (uint i = 0u; i < verdict && place + i < args.entry_capacity; i++)
            args.next_frontier.at[place + i] = Entry(child + i, entry.owner);
    }
}
