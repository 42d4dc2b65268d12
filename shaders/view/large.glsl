/* A workgroup marks the pixels of one patch of a large disc, each by its own ray. */
#include "draw.glsl"

void main()
{
    /* After an overflow, which fails the picture, the end of the list is not written. */
    const uint count = args.tally.at[0].progress.patches.count;
    const Patch work =
        args.patches.at[count > args.patch_capacity ? 0u : min(group_index(), count - 1u)];
    Job job = job_of(work.splat >> 8);
    const Disc disc = disc_of(job.source, work.splat & 0xffu);
    const vec3 centre = sight_see(job.sight, disc.centre);
    const vec2 push = push_of(job, disc, work.splat);
    const float opacity = opacity_of(job, disc);

    const ivec4 box = pixels_near(job.view, centre, job.reach * disc.radius);
    const ivec2 across = max(patches_in(box), 1), side = (box.zw - box.xy) / across + 1;
    const ivec2 first = box.xy + side * ivec2(int(work.part) % across.x, int(work.part) / across.x);
    const ivec2 last = group_index() < count ? min(first + side - 1, box.zw) : ivec2(-1);

    const int lane = int(gl_LocalInvocationIndex);
    for (int y = first.y + lane / 8; y <= last.y; y += int(gl_WorkGroupSize.x) / 8) {
        for (int x = first.x + lane % 8; x <= last.x; x += 8) {
            const Ray own = view_ray(job.view, vec2(x, y), stray_of(job, ivec2(x, y)));
            mark_pixel(job, ivec2(x, y), disc_meet(disc, sight_ray(job.sight, own), centre.z), push,
                       opacity, work.splat);
        }
    }
}
