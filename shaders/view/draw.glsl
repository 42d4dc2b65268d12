/* What the passes that draw a cluster share. With SOFT defined, they honour blur and opacity. */
#include "disc.glsl"
#include "marks.glsl"

layout(LANES) in;
ARGUMENTS(DrawArguments, args);

/* A one-sided disc is kept until it faces away by this cosine, since it has some thickness. */
const float FACING_SLACK = 0.2;

/* A large disc is cut into patches of at least this side, and at most this many each way. */
const int PATCH_SIDE = 64, PATCHES_ACROSS = 16;

struct Job {
    View view;
    Sight sight;
    Source source;
    vec3 reach; /* of a model's unit ball, along each of the view's axes */
    float opacity;
    uint instance;
    uint seed;
};

Job job_of(uint slot)
{
    const Entry entry = args.visible.at[slot];
    View view = args.views.at[bits_of(entry.owner, 0u, VIEW_BITS)];
    Instance instance = args.instances.at[entry.owner >> VIEW_BITS];
    const Sight sight = sight_of(view, instance);
    return Job(view, sight, source_of(instance, entry.cluster),
               vec3(length(sight.rows.x), length(sight.rows.y), length(sight.rows.z)),
               instance.opacity, entry.owner >> VIEW_BITS,
               random_hash(view.serial) + (entry.cluster << 8));
}

float opacity_of(Job job, Disc disc)
{
#ifdef SOFT
    return job.opacity * material_opacity(disc_material(job.source, disc));
#else
    return 1.0;
#endif
}

vec2 stray_of(Job job, ivec2 pixel)
{
#ifdef SOFT
    return eye_stray(job.view, uvec2(pixel));
#else
    return vec2(0.0);
#endif
}

/* The draw is the same for all of an instance, so that its layers do not add up. */
bool lets_through(Job job, uvec2 pixel, float opacity)
{
#ifdef SOFT
    const uint own = random_hash(job.instance);
    const uint pace = STRIDES_STEP.x + (job.instance == 0u ? 0u : own >> 5);
    return dithered_pair(pixel.yx + (own & 0xffffu), job.view.serial, uvec2(pace)).x >= opacity;
#else
    return false;
#endif
}

/* The pixels, both ends included, that could see a disc whose centre is here in the view's space,
 * however near the eye. */
ivec4 pixels_near(Job job, Disc disc, vec3 centre)
{
    View view = job.view;
    const vec3 reach = job.reach * disc.radius;
    const vec2 depths = max(centre.z + vec2(-reach.z, reach.z), 1e-6 * reach.z);
    const vec2 scales = view.focal / vec2(divisor(view, depths.x), divisor(view, depths.y));
    const vec2 blurs = view.blur * abs(1.0 / depths - view.defocus);
    const vec2 low = centre.xy - reach.xy, high = centre.xy + reach.xy;
    const vec2 size = vec2(ivec2(view.width, view.height));
    const vec2 first = min(low * scales.x - blurs.x, low * scales.y - blurs.y) + view.centre;
    const vec2 last = max(high * scales.x + blurs.x, high * scales.y + blurs.y) + view.centre;
    return ivec4(ceil(clamp(first, vec2(0.0), size)), floor(clamp(last, vec2(-1.0), size - 1.0)));
}

ivec2 patches_in(ivec4 box)
{
    return min((box.zw - box.xy) / PATCH_SIDE + 1, PATCHES_ACROSS);
}

/* Overlapping discs lie at nearly one depth. Each is pushed back by how far the pixel is from its
 * centre, and by a chance drawn for each sample, so that it mostly wins near its centre, and the
 * mean of many samples blends neighbours smoothly. This gives the push for each, in depth. */
vec2 push_of(Job job, Disc disc, uint splat)
{
    const float push = job.view.blend * disc.radius * job.reach.z;
    return vec2(push, push * random_fraction(random_hash(job.seed + (splat & 0xffu))));
}

/* `meeting` is the depth, and the square of the miss in radii. */
void mark_pixel(Job job, ivec2 pixel, vec2 meeting, vec2 push, float opacity, uint splat)
{
    const uint index = uint(pixel.y) * job.view.width + uint(pixel.x);
    const uint high =
        mark_high((meeting.x + push.x * meeting.y + push.y) * job.view.depth_scale, splat);
    if (meeting.y <= 1.0 && meeting.x > 0.0 && !lets_through(job, uvec2(pixel), opacity))
        if (high <= mark_high_at(job.view.target, index))
            atomicMin(job.view.target.at[index], mark_of(high, splat));
}
