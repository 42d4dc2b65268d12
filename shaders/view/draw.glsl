/* What the passes that draw a cluster share. */
#include "bounds.glsl"
#include "casing.glsl"
#include "guise.glsl"
#include "marks.glsl"
#include "sheer.glsl"

layout(LANES) in;
ARGUMENTS(DrawArguments, args);

/* A solid's coarse discs overhang its edges. Their rims are pushed back this many times further, so
 * that they yield to the face beyond. */
const float OVERHANG_PUSH = 2.2;
/* Those of a tile's face are pushed so little that the sides of the next tile stay hidden. */
const float FLUSH_PUSH = 0.05;

/* A large disc is cut into patches of at least this side, and at most this many each way. */
const int PATCH_SIDE = 64, PATCHES_ACROSS = 16;

struct Job {
    View view;
    Sight sight;
    Source source;
    Clip clip;
    vec3 reach; /* of a model's unit ball, along each of the view's axes */
    float opacity;
    uint instance;
    uint seed;
    bool around; /* the model stands around the eye */
    uint flags;
    Guise guise; /* only where instances are cut */
};

Job job_for(View view, Instance instance, uint number, uint cluster)
{
    const Sight sight = sight_of(view, instance);
    const Cluster root = load_cluster(instance.clusters, 0u);
    Job job;
    job.view = view;
    job.sight = sight;
    job.source = source_of(instance, cluster);
    job.clip = clip_of(root, job.source, sight);
    job.reach = vec3(length(sight.rows.x), length(sight.rows.y), length(sight.rows.z));
    job.opacity = instance.opacity;
    job.instance = number;
    job.seed = random_hash(view.serial) + (cluster << 8);
    job.around = distance(root.centre, sight.eye) < root.radius;
    job.flags = instance.flags;
    if (CUTS(DRAW_CUT))
        job.guise = guise_of(args.instances, instance);
    return job;
}

Job job_of(uint slot)
{
    const Entry entry = load_entry(args.visible, slot);
    const uint number = entry.owner >> VIEW_BITS;
    return job_for(args.views.at[view_number(entry)], load_instance(args.instances, number), number,
                   entry.cluster);
}

Disc job_disc(Job job, uint splat)
{
    return clip_disc(job.clip, disc_of(job.source, splat));
}

bool is_for_shadows(View view)
{
    return HAS(DRAW_PARABOLOIDS) || view.parallel > 0.0;
}

/* Whether a transition has left nothing of the cluster to draw. */
bool has_faded(Job job)
{
    const uint fades =
        fades_among(job.flags) & (is_for_shadows(job.view) ? INSTANCE_DISSOLVE : INSTANCE_FADES);
    return fades != 0u
           && is_swept(job.guise.fading, fades, job.source.cluster.centre,
                       job.source.cluster.radius);
}

/* The workgroup's slot, and whether there is one for it. */
uint queued_slot(out bool present)
{
    const uint count = args.tally.at[0].progress.queue.count;
    present = group_index() < count;
    return args.queue.at[min(group_index(), count - 1u)];
}

/* Where a view cuts solids open and is told not to cull, it sees their insides. So it does where a
 * transition opens them, though they still hide no lamp within. */
bool shows_back(Job job, Disc disc)
{
    return disc.two_sided || (HAS(DRAW_CLIPPED) && job.view.facing == 0.0)
           || (fades_among(job.flags) != 0u && !(HAS(DRAW_PARABOLOIDS) && job.around));
}

float opacity_of(Job job, Disc disc)
{
    return HAS(DRAW_SHEER) ? job.opacity * material_opacity(disc_material(job.source, disc)) : 1.0;
}

vec2 stray_of(Job job, ivec2 pixel)
{
    return HAS(DRAW_BLUR) ? eye_stray(job.view, uvec2(pixel)) : vec2(0.0);
}

bool lets_through(Job job, uvec2 pixel, float opacity)
{
    return HAS(DRAW_SHEER) && sees_through(job.instance, pixel, job.view.serial, opacity);
}

/* Whether the model stops a pixel's ray, of the view's own space, at a depth. */
bool is_there_on(Job job, Disc disc, uvec2 pixel, Ray own, float depth)
{
    const Ray ray = sight_ray(job.sight, own);
    return !CUTS(DRAW_CUT)
           || is_there(job.guise, job.flags, ray.origin + depth * ray.direction,
                       is_for_shadows(job.view)
                           && fog_stops(job.guise, job.flags, job.instance, pixel,
                                        dot(disc.normal, normalize(ray.direction))));
}

ivec2 patches_in(ivec4 box)
{
    return min((box.zw - box.xy) / PATCH_SIDE + 1, PATCHES_ACROSS);
}

void leave_patches(ivec4 box, uint splat)
{
    if (any(greaterThan(box.xy, box.zw)))
        return;
    const ivec2 across = patches_in(box);
    const uint count = uint(across.x * across.y);
    const uint first = atomicAdd(args.tally.at[0].progress.patches.count, count);
    if (first + count > args.patch_capacity) {
        atomicAdd(args.tally.at[0].totals.overflows, 1ul);
        return;
    }
    atomicMax(args.tally.at[0].progress.patches.groups.x, min(first + count, GROUPS_IN_ROW));
    atomicMax(args.tally.at[0].progress.patches.groups.y, (first + count) / GROUPS_IN_ROW + 1u);
    for (uint part = 0u; part < count; part++)
        args.patches.at[first + part] = Patch(splat, part);
}

/* The workgroup's. After an overflow, which fails the picture, the end of the list is not written.
 */
Patch own_patch()
{
    const uint count = args.tally.at[0].progress.patches.count;
    return args.patches.at[count > args.patch_capacity ? 0u : min(group_index(), count - 1u)];
}

/* Its part of its disc's box; empty for a workgroup past the end of the list. */
ivec4 patch_pixels(Patch work, ivec4 box)
{
    const ivec2 across = max(patches_in(box), 1), side = (box.zw - box.xy) / across + 1;
    const ivec2 first = box.xy + side * ivec2(int(work.part) % across.x, int(work.part) / across.x);
    const bool present = group_index() < args.tally.at[0].progress.patches.count;
    return ivec4(first, present ? min(first + side - 1, box.zw) : ivec2(-1));
}

/* Overlapping discs lie at nearly one depth. Each is pushed back by how far the pixel is from its
 * centre, and by a chance drawn for each sample, so that it mostly wins near its centre, and the
 * mean of many samples blends neighbours smoothly. This gives the push for each, in depth. */
vec2 push_of(Job job, Disc disc, uint splat)
{
    const float push = (disc.flush ? FLUSH_PUSH : 1.0) * job.view.blend * disc.radius * job.reach.z;
    const float at_rim = disc.sink > 0.0 ? OVERHANG_PUSH * push : push;
    return vec2(at_rim, push * random_fraction(random_hash(job.seed + (splat & 0xffu))));
}

/* `meeting` is the depth, and the square of the miss in radii. Looking at the pixel first
 * would cost more than the atomics that it saves. */
void mark_pixel(Job job, Disc disc, ivec2 pixel, vec2 meeting, vec2 push, float opacity, uint splat)
{
    const uint index = uint(pixel.y) * job.view.width + uint(pixel.x);
    const float pushed = meeting.x + push.x * meeting.y + push.y;
    const uint high = mark_high(pushed * job.view.depth_scale, splat);
    const Ray own = view_ray(job.view, vec2(pixel), stray_of(job, pixel));
    const bool cased = clip_passes(job.clip, disc, own, meeting.x);
    /* By its mark's depth, so that a disc that loses to an opening shows through it. */
    const bool kept = !HAS(DRAW_CLIPPED) || view_keeps(job.view, uvec2(pixel), pushed);
    if (meeting.y <= 1.0 && meeting.x > 0.0 && cased && kept
        && is_there_on(job, disc, uvec2(pixel), own, meeting.x)
        && !lets_through(job, uvec2(pixel), opacity))
        atomicMin(job.view.target.at[index], mark_of(high, splat));
}
