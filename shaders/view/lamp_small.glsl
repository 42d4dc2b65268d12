/* small.glsl, for a lamp's view. */
#include "shadow.glsl"
#include "small.glsl"

const int SMALL_TEXELS = 256;

ivec4 box_of(Job job, Disc disc)
{
    return texels_near(job, disc, sight_see(job.sight, disc.centre));
}

/* A solid shows no face to a lamp inside it, and so does not hide its light. */
bool draw_if_small(Job job, Disc disc, uint splat)
{
    const vec3 centre = sight_see(job.sight, disc.centre), from_eye = disc.centre - job.sight.eye;
    const float radius = disc.radius * max(job.reach.x, max(job.reach.y, job.reach.z));
    const Cover cover = cover_of(job, disc);
    const ivec4 box = texels_near(job, disc, centre);
    const ivec2 size = box.zw - box.xy + 1;
    const bool faces =
        shows_back(job, disc) || dot(disc.normal, from_eye) < FACING_SLACK * length(from_eye);
    if (!faces || cover.opacity == 0.0 || min(size.x, size.y) < 1
        || !paraboloid_sees(job.view, centre, radius))
        return true;
    if (size.x * size.y > SMALL_TEXELS)
        return false;
    const float away = length(centre);
    ivec2 texel = box.xy;
    do {
        shadow_texel(job, disc, cover, away, texel);
        texel = texel.x < box.z ? ivec2(texel.x + 1, texel.y) : ivec2(box.x, texel.y + 1);
    } while (texel.y <= box.w);
    return true;
}
