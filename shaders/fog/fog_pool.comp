/* An invocation walks from the top of one integrated slice to its bottom, and gives each cell on
 * its way the mean of the nine about it. Once pools the sharers' samples. Twice removes the pattern
 * that their sharing leaves at the edge of a shadow. */
#version 460
#include "prelude.glsl"

#include "cell.glsl"

layout(local_size_x = FOG_GROUP) in;
ARGUMENTS(FroxelArguments, args);

CellSum row_at(int first)
{
    return cell_sum(cell_sum(cell_at(args.from, first, 1.0), cell_at(args.from, first + 1, 1.0)),
                    cell_at(args.from, first + 2, 1.0));
}

void main()
{
    FogGrid grid = args.grid.at[0];
    const ivec2 last = last_column(grid);
    const int slice = int(THREAD_INDEX / grid.view.width), width = last.x + 1,
              x = int(THREAD_INDEX) - slice * width;
    if (slice >= int(grid.slices))
        return;

    const int top = cell_index(grid, ivec2(x, 0), slice),
              left = top + clamp(x - 1, 0, last.x - 2) - x;
    CellSum above = row_at(left), level = row_at(left + width);
    int y = 1;
    do {
        const CellSum below = row_at(left + (y + 1) * width);
        Cell mean = cell_mean(cell_sum(cell_sum(above, level), below));
        mean.weight /= 9.0;
        args.to.at[top + y * width] = cell_pack(mean);
        if (y == 1 || y == last.y - 1)
            args.to.at[top + (y == 1 ? 0 : last.y) * width] = cell_pack(mean);
        above = level;
        level = below;
    } while (++y < last.y);
}
