/* An invocation walks one column from the eye. It pools each slice's samples with those of the
 * columns around, and writes what all the fog up to the end of that slice comes to. */
#version 460
#include "prelude.glsl"

#include "columns.glsl"

/* Its amount is the optical depth with noise. */
Cell pooled(FogGrid grid, ivec2 first, int slice, out float plain)
{
    Cell sum = NO_FOG;
    plain = 0.0;
    [[unroll]] for (int i = 0; i < int(FOG_SHARERS * FOG_SHARERS); i++)
    {
        const ivec2 column = first + ivec2(i % int(FOG_SHARERS), i / int(FOG_SHARERS));
        const Cell cell = cell_unpack(args.samples.at[cell_index(grid, column, slice)]);
        const float share = 1.0 / float(FOG_SHARERS * FOG_SHARERS);
        cell_add(sum, cell, share * cell.thickened);
        plain += share * cell.amount;
    }
    return cell_mean(sum);
}

void main()
{
    FogGrid grid = args.grid.at[0];
    const ivec3 column = own_column(grid);
    if (any(greaterThan(column, ivec3(last_column(grid), 0))))
        return;
    const ivec2 first = clamp(column.xy - 1, ivec2(0), last_column(grid) - 2);

    vec3 light = vec3(0.0);
    float opacity = 0.0, noisy = 0.0, plain = 1e-30;
    int slice = 0;
    do {
        float more;
        const Cell cell = pooled(grid, first, slice, more);
        const float stopped = (1.0 - opacity) * opacity_of(cell.amount);
        light += stopped * cell.colour;
        opacity += stopped;
        noisy += cell.amount;
        plain += more;
        grid.view.target.at[cell_index(grid, column.xy, slice)] =
            cell_pack(Cell(light / max(opacity, 1e-30), opacity, noisy / plain));
    } while (++slice < int(grid.slices));
}
