/* An invocation walks one column from the eye, and writes what all the fog up to the end of each
 * slice comes to. */
#version 460
#include "prelude.glsl"

#include "cell.glsl"

layout(local_size_x = FOG_GROUP) in;
ARGUMENTS(FroxelArguments, args);

void main()
{
    FogGrid grid = args.grid.at[0];
    const uint columns = grid.view.width * grid.view.height;
    if (THREAD_INDEX >= columns)
        return;

    vec3 light = vec3(0.0);
    float opacity = 0.0, noisy = 0.0, plain = 1e-30;
    uint slice = 0u;
    do {
        const uint index = slice * columns + THREAD_INDEX;
        const Cell cell = cell_unpack(args.from.at[index]);
        const float stopped = (1.0 - opacity) * opacity_of(cell.amount * cell.thickened);
        light += stopped * cell.colour;
        opacity += stopped;
        noisy += cell.amount * cell.thickened;
        plain += cell.amount;
        args.to.at[index] = cell_pack(Cell(light / max(opacity, 1e-30), opacity, noisy / plain));
    } while (++slice < grid.slices);
}
