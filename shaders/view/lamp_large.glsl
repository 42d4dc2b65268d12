/* A workgroup marks the texels of one patch of a large disc, in a lamp's view. */
#include "shadow.glsl"

void main()
{
    const Patch work = own_patch();
    Job job = job_of(work.splat >> 8);
    const Disc disc = job_disc(job, work.splat & 0xffu);
    const vec3 centre = sight_see(job.sight, disc.centre);
    const Cover cover = cover_of(job, disc);
    const ivec4 part = patch_pixels(work, texels_near(job, disc, centre));

    const int lane = int(gl_LocalInvocationIndex);
    for (int y = part.y + lane / 8; y <= part.w; y += int(gl_WorkGroupSize.x) / 8)
        for (int x = part.x + lane % 8; x <= part.z; x += 8)
            shadow_texel(job, disc, cover, length(centre), ivec2(x, y));
}
