/* An invocation walks one column from the eye, and writes what all the fog up to the end of each
 * slice comes to. */
#version 460
#include "prelude.glsl"

#include "parcel.glsl"

void main()
{
    FogGrid grid = args.grid.at[0];
    const uint columns = grid.view.width * grid.view.height;
    if (THREAD_INDEX >= columns)
        return;

    vec4 light = vec4(0.0);
    vec2 noisy = vec2(0.0);
    float passed = 1.0, weight = 0.0, plainly_passed = 1.0;
    uint slice = 0u;
    do {
        const int index = int(slice * columns + THREAD_INDEX);
        const Parcel parcel = parcel_at(index);
        const float depth = max(parcel.plain + parcel.noisy.y, 1e-30), opacity = opacity_of(depth);
        light += passed * opacity / depth * parcel.light;
        passed *= 1.0 - opacity;
        noisy += parcel.noisy;

        const float plainly_stopped = plainly_passed * opacity_of(parcel.plain + parcel.noisy.x);
        weight += plainly_stopped * parcel.light.w / depth;
        plainly_passed -= plainly_stopped;
        args.to.at[index] =
            cell_pack(Cell(light.rgb / max(light.w, 1e-30), weight, thickening(noisy)));
    } while (++slice < grid.slices);
}
