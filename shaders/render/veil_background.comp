/* An invocation adds up the fog along the whole of one pixel's ray, as if nothing stood in it. */
#version 460
#include "prelude.glsl"

#include "fog/fog.glsl"
#include "veil.glsl"

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const uvec2 pixel = own_pixel(view);
    Stop stop = stop_in_air(FOG_ENDLESS);
    stop.start = pixel_start(view, pixel);
    const vec4 fog = fog_along(args.grid, sift(args.sieves, SIEVE_OF_BODIES, vec2(ivec2(pixel))),
                               world_ray(view, pixel), stop);
    if (pixel.x < view.width && pixel.y < view.height)
        add_to_sum(args.sums, pixel.y * view.width + pixel.x, fog);
}
