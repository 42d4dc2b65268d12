/* What the culling passes share. They add up two counts at once, in the halves of 64 bits. */
#include "guise.glsl"
#include "load.glsl"

layout(local_size_x = CULL_BLOCK) in;
ARGUMENTS(DrawArguments, args);

/* A verdict's low byte is a count of children, or this; above it are 16 bits of its offset in its
 * block, and then how far down a trunk it went. */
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
    return Entry(0u,
                 (args.first_instance + index - view * args.instance_count) << VIEW_BITS | view);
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

shared uint queue_start;

/* The least and the most depth_within() of the cells that a cluster touches. Only one that lies
 * across a crystal's front needs to be cut; the rest are drawn as usual, or not at all. */
vec2 cluster_depths(Entry entry, uint flags)
{
    if (!HAS(DRAW_CRYSTAL) || (flags & INSTANCE_SWEPT) == 0u)
        return vec2(1.0);
    Instance instance = load_instance(args.instances, entry.owner >> VIEW_BITS);
    const Cluster cluster = load_cluster(instance.clusters, entry.cluster);
    return ball_depths(guise_of(args.instances, instance).druse, cluster.centre, cluster.radius);
}

/* Adds a slot to the queue of clusters to draw, whose order does not matter, if its instance is of
 * the kind that is being drawn. All of the workgroup must call it, once. */
void enqueue(uint slot, bool wanted)
{
    uvec2 own = uvec2(0u);
    if (wanted) {
        const Entry entry = args.visible.at[slot];
        const uint number = entry.owner >> VIEW_BITS;
        const uint counts = args.instances.at[number].clusters.at[entry.cluster].counts;
        uint flags = args.instances.at[number].flags;
        const vec2 depths = cluster_depths(entry, flags);
        flags &= depths.x > 0.0 ? ~INSTANCE_SWEPT : ~0u;
        wanted = uint((flags & INSTANCE_CUT) != 0u) == args.cut && depths.y > 0.0;
        own = wanted ? uvec2(1u, bits_of(counts, 0u, 8u) + 1u) : own;
    }
    const uvec2 before = unpackUint2x32(sum_before(packUint2x32(own))), all = before + own;
    if (gl_LocalInvocationIndex == CULL_BLOCK - 1u && all.x > 0u) {
        queue_start = atomicAdd(args.tally.at[0].progress.queue.count, all.x);
        const uint share = HAS(DRAW_SPECKS) ? SPECK_CLUSTERS : 1u;
        const uint first = queue_start / share, last = (queue_start + all.x - 1u) / share;
        /* Atomics on one word take turns, so those that could change nothing are skipped. */
        if (first < GROUPS_IN_ROW)
            atomicMax(args.tally.at[0].progress.queue.groups.x, min(last + 1u, GROUPS_IN_ROW));
        if (last % GROUPS_IN_ROW <= last - first)
            atomicMax(args.tally.at[0].progress.queue.groups.y, last / GROUPS_IN_ROW + 1u);
        atomicAdd(args.tally.at[0].totals.clusters, uint64_t(all.x));
        atomicAdd(args.tally.at[0].totals.splats, uint64_t(all.y));
    }
    barrier();
    if (wanted)
        args.queue.at[queue_start + before.x] = slot;
}
