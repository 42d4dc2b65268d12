/* An invocation sends one ray from its pixel's texel, and adds 1 to the sums if it gets away. */
#version 460
#include "prelude.glsl"

#include "light/occlusion.glsl"
#include "light/sky.glsl"
#include "tile.glsl"

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const Place place = listed_place(view);
    if (!is_marked(view, place))
        return;
    const Surface surface = surface_of(args.texels.at[place.index], world_ray(view, place.pixel));
    const uint serial = pixel_serial(place.pixel, view.serial);
    const vec3 direction =
        about_normal(surface.normal, in_disc(sequence_pair(serial, STRIDES_SKY)));
    const float open =
        sky_reaches(args.lighting, view, surface, direction, sequence_pair(serial, STRIDES_STEP).x);
    args.sums.at[place.index] += vec4(vec3(open), 1.0);
}
