/* motes.glsl, for a lamp's view. */
#version 460
#include "prelude.glsl"

#define WHOLE_INSTANCES
#include "mote.glsl"
#include "shadow.glsl"

#include "motes.glsl"

float pixel_at(View view, vec3 centre)
{
    return paraboloid_sees(view, centre, 0.0) ? (length(centre) + centre.z) / view.focal : 0.0;
}

void draw_mote(Job job, Disc disc, uint number, float opacity)
{
    const vec3 centre = sight_see(job.sight, disc.centre);
    const ivec4 box = texels_near(job, disc, centre);
    if (length(centre) > 4.0 * disc.radius)
        for (int y = box.y; y <= box.w; y++)
            for (int x = box.x; x <= box.z; x++)
                shadow_texel(job, disc, Cover(opacity, false), length(centre), ivec2(x, y));
}
