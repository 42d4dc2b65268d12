/* An invocation carries out one verdict: it moves its entry to the list of visible clusters, or
 * writes the entry's children to the next frontier. */
#version 460
#include "prelude.glsl"

#include "cull.glsl"

void main()
{
    const uint index = THREAD_INDEX;
    if (index >= frontier_count())
        return;
    const uvec2 offsets = unpackUint2x32(args.blocks.at[group_index()]);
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
