/* What the three passes of a round of culling share. A tally packs two counts in 64 bits:
 * children in the low word, and visible clusters in the high one. */
#include "view/lists.h"

layout(local_size_x = CULL_BLOCK) in;
ARGUMENTS(DrawArguments, args);

/* A verdict's low byte is a count of children, or this; above it are its offset in its block. */
const uint VISIBLE = 0xffu;

uint frontier_count()
{
    return args.tally.at[0].progress.frontier[args.round & 1u].count;
}

/* The first round's frontier is every instance's root, in every view. */
Entry frontier_entry(uint index)
{
    if (args.round > 0u)
        return args.frontier.at[index];
    const uint view = index / args.instance_count;
    return Entry(0u, (index - view * args.instance_count) << VIEW_BITS | view);
}

shared uint64_t own_counts[CULL_BLOCK], row_counts[CULL_BLOCK / 8u];

/* The sum of the counts of the workgroup's earlier invocations. All must call it, once. */
uint64_t sum_before(uint64_t count)
{
    const uint index = gl_LocalInvocationIndex, row = index / 8u;
    uint64_t sum = 0ul;
    own_counts[index] = count;
    barrier();
    for (uint i = 8u * row; i < index; i++)
        sum += own_counts[i];
    if (index % 8u == 7u)
        row_counts[row] = sum + count;
    barrier();
    for (uint i = 0u; i < row; i++)
        sum += row_counts[i];
    return sum;
}
