/* A workgroup draws several clusters whose splats mostly fall between pixels. Their positions alone
 * show which do; the rest go on a list, so that every invocation then has one to draw. */
#version 460
#include "prelude.glsl"

#define WHOLE_INSTANCES
#include "stamp.glsl"

/* Splats that an invocation loads together. */
const uint TURNS = gl_WorkGroupSize.x > 32u ? 4u : 8u;

/* Small discs are drawn by an approximation, so bounds are this much wider than they. */
const float SPARE = 1.02;

/* Adding this to a float and taking it away again rounds it, faster than roundEven() on a GPU. */
const float ROUNDER = 12582912.0;

/* What of a cluster says where its splats fall. */
struct Sieve {
    vec3 corner; /* as in a Decoder, but giving a pixel times the depth, and the depth */
    float reach; /* of any disc, in pixels, squared */
    Axes steps;  /* for codes that are left in their places */
    uvec3 masks;
    Words words;
    uint stride;
    uint last;
    uint slot;
};

shared Sieve sieves[SPECK_CLUSTERS];
shared uint listed[2u * CLUSTER_SPLATS], listed_count; /* each a slot, above 8 bits of splat */

vec3 towards_pixels(Job job, vec3 v)
{
    const vec3 own = axes_project(job.sight.rows, v);
    return vec3(own.xy * job.view.focal + job.view.centre * own.z, own.z);
}

float reach_of(Job job)
{
    View view = job.view;
    const Cluster cluster = job.source.cluster;
    const vec3 centre = sight_see(job.sight, cluster.centre);
    const float stretch = args.instances.at[job.instance].stretch;
    const float around = SPARE * cluster.radius * stretch;
    const float radius = SPARE * cluster_largest_radius(cluster) * job.source.voxel * stretch;
    const vec2 depths = centre.z + vec2(-around, around);
    const vec2 blurs = view.blur * abs(1.0 / depths - view.defocus);
    const float slope = (length(centre.xy) + around) / depths.x;
    return depths.x > 0.0 ? radius * view.focal * sqrt(1.0 + slope * slope) / depths.x
                                + 1.5 * max(blurs.x, blurs.y) + 0.002
                          : 1.0;
}

Sieve sieve_of(uint slot)
{
    Job job = job_of(slot);
    const Decoder d = job.source.decoder;
    const uvec3 shifts = uvec3(d.x.shift, d.y.shift, d.z.shift),
                masks = uvec3(d.x.mask, d.y.mask, d.z.mask) << shifts;
    const vec3 scales = 1.0 / vec3(uvec3(1u) << shifts);
    const float reach = (masks.x | masks.y | masks.z) >> 31 == 0u ? reach_of(job) : 1.0;
    return Sieve(towards_pixels(job, d.corner - job.sight.eye), reach * reach,
                 Axes(towards_pixels(job, d.steps.x * scales.x),
                      towards_pixels(job, d.steps.y * scales.y),
                      towards_pixels(job, d.steps.z * scales.z)),
                 masks, Words(uint64_t(job.source.words) + 4ul * job.source.cluster.words),
                 d.stride, cluster_splat_count(job.source.cluster) - 1u, slot);
}

bool falls_between(Sieve sieve, uint word)
{
    const vec3 codes = vec3(ivec3(word & sieve.masks));
    const vec3 seen =
        sieve.corner + sieve.steps.x * codes.x + sieve.steps.y * codes.y + sieve.steps.z * codes.z;
    const vec2 pixel = seen.xy * (1.0 / seen.z);
    precise vec2 nearest = (pixel + ROUNDER) - ROUNDER;
    return dot(pixel - nearest, pixel - nearest) > sieve.reach;
}

void list_splats(Sieve sieve, uint first)
{
    uint kept = 0u;
    UNROLL
    for (uint turn = 0u; turn < TURNS; turn++) {
        const uint splat = min(first + turn * gl_WorkGroupSize.x, sieve.last);
        if (!falls_between(sieve, Words(uint64_t(sieve.words) + splat * (4u * sieve.stride)).at[0]))
            kept |= 1u << turn;
    }
    for (; kept != 0u; kept &= kept - 1u) {
        const uint splat = first + uint(findLSB(kept)) * gl_WorkGroupSize.x;
        if (splat <= sieve.last)
            listed[atomicAdd(listed_count, 1u)] = sieve.slot << 8 | splat;
    }
}

void draw_listed(uint first, uint end)
{
    for (uint i = first + gl_LocalInvocationIndex; i < end; i += gl_WorkGroupSize.x) {
        const uint splat = listed[i];
        Job job = job_of(splat >> 8);
        const Disc disc = disc_of(job.source, splat & 0xffu);
        if (!draw_if_small(job, disc, splat))
            leave_patches(box_of(job, disc), splat);
    }
}

void main()
{
    const uint lane = gl_LocalInvocationIndex, queued = args.tally.at[0].progress.queue.count;
    const uint first = min(group_index() * SPECK_CLUSTERS, queued);
    const uint share = min(queued - first, SPECK_CLUSTERS);
    for (uint i = lane; i < share; i += gl_WorkGroupSize.x)
        sieves[i] = sieve_of(args.queue.at[first + i]);
    if (lane == 0u)
        listed_count = 0u;
    barrier();

    for (uint i = 0u; i < share; i++) {
        for (uint splat = 0u; splat < CLUSTER_SPLATS; splat += TURNS * gl_WorkGroupSize.x)
            list_splats(sieves[i], splat + lane);
        barrier();
        const uint count = listed_count;
        const bool last = i + 1u == share;
        barrier();
        if (last || count > CLUSTER_SPLATS) {
            /* Too few to fill the lanes can wait for more. */
            const uint left = last ? 0u : count % gl_WorkGroupSize.x;
            draw_listed(left, count);
            if (lane == 0u)
                listed_count = left;
            barrier();
        }
    }
}
