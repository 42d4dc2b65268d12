/* motes.glsl, for a view that takes marks. */
#version 460
#include "prelude.glsl"

#define WHOLE_INSTANCES
#include "mote.glsl"
#include "stamp.glsl"

#include "motes.glsl"

float pixel_at(View view, vec3 centre)
{
    return divisor(view, centre.z) / view.focal;
}

/* A mote is always far enough off for a stamp. */
void draw_mote(Job job, Disc disc, uint number, float opacity)
{
    View view = job.view;
    const vec3 centre = sight_see(job.sight, disc.centre);
    const vec3 direction = sight_towards(job.sight, view, disc.centre) / divisor(view, centre.z);
    const Stamp stamp = Stamp(footprint_of(job, disc, direction, centre.z),
                              view_project(view, centre), 1.0 / centre.z - view.defocus);
    const ivec4 box = pixels_near(view, centre, vec3(disc.radius));
    if (all(lessThanEqual(box.xy, box.zw)) && view.blur * abs(stamp.shift) < MOTE_MOST_PIXELS)
        mark_box(job, disc, stamp, box, vec2(0.0), opacity, (SLOT_MOTES << 8) + number);
}
