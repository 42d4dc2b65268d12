/* An invocation decides whether one entry of the frontier is unseen, is drawn as it is, or gives
 * way to its children. It writes the verdict, and its workgroup the counts for the block. */
#version 460
#include "prelude.glsl"

#include "cull.glsl"
#include "load.glsl"
#include "paraboloid.glsl"
#include "rays.glsl"

/* Out of focus, splats lie further apart by this share of the blur's radius. That widens the blur
 * by a twentieth. */
const float DETAIL_IN_BLUR = 0.4;
/* But a model keeps this many along its radius, so that a small light keeps its brightness. */
const float SPLATS_ACROSS_IN_BLUR = 6.0;

bool in_frustum(View view, vec3 centre, float radius)
{
    if (HAS(DRAW_PARABOLOIDS))
        return paraboloid_sees(view, centre, radius);
    const float w = divisor(view, centre.z);
    const float blur = view.blur * (abs(1.0 - centre.z * view.defocus) + radius * view.defocus);
    const vec4 edges = vec4(view.centre, vec2(ivec2(view.width, view.height)) - view.centre) + 1.0;
    const vec4 slant = edges * (1.0 - view.parallel);
    const vec4 inside = vec4(centre.xy, -centre.xy) * view.focal + edges * w;
    const vec4 reach = radius * sqrt(view.focal * view.focal + slant * slant) + blur;
    return all(greaterThan(inside, -reach)) && centre.z + radius > 0.0
           && centre.z - radius < view.far && dot(view.clip, centre) + radius >= view.clip_offset;
}

bool too_coarse(View view, vec3 centre, float radius, float spacing, float whole, uint flags)
{
    if (HAS(DRAW_PARABOLOIDS))
        return spacing * view.focal > view.detail * paraboloid_divisor(view, centre, radius);
    const float nearest = divisor(view, max(centre.z - radius, 0.0));
    const float blur =
        view.bokeh * max(abs(1.0 - centre.z * view.defocus) - radius * view.defocus, 0.0);
    const float painted =
        view.blend > 0.0 ? float(int(flags >> INSTANCE_COARSE_SHIFT)) / 64.0 : 0.0;
    return spacing * view.focal > view.detail * nearest
           && (spacing * view.focal
                   > view.detail * length(vec2(DETAIL_IN_BLUR * blur, (1.0 + painted) * nearest))
               || spacing * SPLATS_ACROSS_IN_BLUR > whole);
}

/* Which way a surface faces is the same in every space, so this is judged in the model's. */
bool faces_away(View view, Instance instance, Cluster cluster, vec3 from_eye)
{
    const vec3 sight = axes_apply(instance.to_model, mix(from_eye, view.axes.z, view.parallel));
    return view.facing * dot(cluster_cone_axis(cluster), sight)
           > cluster_cone_sine(cluster) * length(sight) + cluster.radius * (1.0 - view.parallel);
}

uint judge(View view, Instance instance, Cluster cluster)
{
    const vec3 from_eye =
        axes_apply(instance.to_world.axes, cluster.centre) + (instance.to_world.at - view.eye);
    const vec3 centre = axes_project(view.axes, from_eye);
    const float radius = cluster.radius * instance.stretch;
    const float spacing = ldexp(instance.voxel * instance.stretch, int(cluster_level(cluster)));

    if (!in_frustum(view, centre, radius))
        return 0u;
    if (cluster_child_count(cluster) > 0u
        && too_coarse(view, centre, radius, spacing,
                      instance.clusters.at[0].radius * instance.stretch, instance.flags))
        return cluster_child_count(cluster);
    const bool opened = (instance.flags & INSTANCE_FADES) != 0u;
    return !opened && faces_away(view, instance, cluster, from_eye) ? 0u : VISIBLE;
}

/* The first round goes on down a trunk, which saves a round for each of its levels. Lavapipe 22.3
 * would spoil what a lane loaded, were that to leave the loop early. */
uint judge_entry(Entry entry)
{
    View view = args.views.at[view_number(entry)];
    Instance instance = load_instance(args.instances, entry.owner >> VIEW_BITS);
    uint verdict = 0u, steps = 0u;
    bool goes_on = instance.voxel != 0.0 && (instance.flags & args.omitted) == 0u;
    do {
        if (goes_on) {
            const Cluster cluster = load_cluster(instance.clusters, entry.cluster + steps);
            verdict = judge(view, instance, cluster);
            goes_on = args.round == 0u && verdict == 1u && cluster_is_trunk(cluster, steps);
            steps += uint(goes_on);
        }
    } while (goes_on);
    return verdict | steps << 24;
}

void main()
{
    const uint index = THREAD_INDEX, count = frontier_count();
    const uint word = index < count ? judge_entry(frontier_entry(index)) : 0u,
               verdict = word & 0xffu;
    const uvec2 own = verdict == VISIBLE ? uvec2(0u, 1u) : uvec2(verdict, 0u);
    const uvec2 before = unpackUint2x32(sum_before(packUint2x32(own)));
    if (index < count)
        args.verdicts.at[index] = word | (verdict == VISIBLE ? before.y : before.x) << 8;
    const uint block = group_index();
    if (gl_LocalInvocationIndex == CULL_BLOCK - 1u && block < cull_blocks(count)) {
        const uint64_t counts = packUint2x32(before + own);
        args.blocks.at[block] = counts;
        atomicAdd(args.tally.at[0].progress.sums[args.round & 1u][1u + block / CULL_BLOCK], counts);
    }
}
