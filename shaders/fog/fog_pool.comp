/* An invocation walks from the top of one slice to its bottom, and gives each cell on its way the
 * mean of the nine about it. Once pools the sharers' samples. Twice removes the pattern that their
 * sharing leaves at the edge of a shadow. */
#version 460
#include "prelude.glsl"

#include "cell.glsl"

layout(local_size_x = FOG_GROUP) in;
ARGUMENTS(FroxelArguments, args);

/* The light of three cells side by side, by their optical depths; and those without noise. */
struct Row {
    vec4 noisy;
    float plain;
};

Row row_at(FogGrid grid, ivec2 first, int slice)
{
    Row row = Row(vec4(0.0), 0.0);
    [[unroll]] for (int i = 0; i < 3; i++)
    {
        const Cell cell = cell_unpack(args.from.at[cell_index(grid, first, slice) + i]);
        row = Row(row.noisy + cell.amount * cell.thickened * vec4(cell.colour, 1.0),
                  row.plain + cell.amount);
    }
    return row;
}

void main()
{
    FogGrid grid = args.grid.at[0];
    const ivec2 last = last_column(grid);
    const int slice = int(THREAD_INDEX / grid.view.width),
              x = int(THREAD_INDEX) - slice * (last.x + 1);
    if (slice >= int(grid.slices))
        return;

    const int left = clamp(x - 1, 0, last.x - 2);
    Row above = row_at(grid, ivec2(left, 0), slice), level = row_at(grid, ivec2(left, 1), slice);
    int y = 1;
    do {
        const Row below = row_at(grid, ivec2(left, y + 1), slice);
        const vec4 noisy = above.noisy + level.noisy + below.noisy;
        const float plain = above.plain + level.plain + below.plain;
        const uint64_t mean = cell_pack(
            Cell(noisy.rgb / max(noisy.a, 1e-30), plain / 9.0, noisy.a / max(plain, 1e-30)));
        args.to.at[cell_index(grid, ivec2(x, y), slice)] = mean;
        if (y == 1 || y == last.y - 1)
            args.to.at[cell_index(grid, ivec2(x, y == 1 ? 0 : last.y), slice)] = mean;
        above = level;
        level = below;
    } while (++y < last.y);
}
