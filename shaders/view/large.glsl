/* A workgroup marks the pixels of one patch of a large disc, each by its own ray. */
#include "draw.glsl"

void main()
{
    const Patch work = own_patch();
    Job job = job_of(work.splat >> 8);
    const Disc stored = job_disc(job, work.splat & 0xffu);
    const Disc disc = disc_seen(stored, sight_towards(job.sight, job.view, stored.centre));
    const vec3 centre = sight_see(job.sight, disc.centre);
    const vec2 push = push_of(job, disc, work.splat);
    const float opacity = opacity_of(job, disc);

    const ivec4 part = patch_pixels(work, pixels_near(job.view, centre, job.reach * disc.radius));
    const ivec2 first = part.xy, last = part.zw;

    const int lane = int(gl_LocalInvocationIndex);
    for (int y = first.y + lane / 8; y <= last.y; y += int(gl_WorkGroupSize.x) / 8) {
        for (int x = first.x + lane % 8; x <= last.x; x += 8) {
            const Ray own = view_ray(job.view, vec2(x, y), stray_of(job, ivec2(x, y)));
            mark_pixel(job, disc, ivec2(x, y), disc_meet(disc, sight_ray(job.sight, own), centre.z),
                       push, opacity, work.splat);
        }
    }
}
