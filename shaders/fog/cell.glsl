/* The cells of the fog's grid, and where they lie. */
#ifndef CELL_GLSL
#define CELL_GLSL

#include "fog/froxels.h"
#include "light/bodies.glsl"

/* The fog from the eye to the end of a slice. */
struct Cell {
    vec3 light;      /* what it would send, were it white and opaque */
    float weight;    /* the share of light that it would scatter without noise */
    float thickened; /* what noise multiplies the optical depth of noisy bodies by */
};

uint64_t cell_pack(Cell cell)
{
    return packUint2x32(
        uvec2(rgb9e5_pack(cell.light), packHalf2x16(vec2(sqrt(cell.weight), cell.thickened))));
}

/* Cells are blended by their weights. */
struct CellSum {
    vec4 values;
    float weight;
};

CellSum cell_at(Longs cells, int index, float share)
{
    const uvec2 words = unpackUint2x32(cells.at[index]);
    const vec2 halves = unpackHalf2x16(words.y);
    const float weight = share * (halves.x * halves.x + 1e-15);
    return CellSum(weight * vec4(rgb9e5_unpack(words.x), halves.y), weight);
}

CellSum cell_sum(CellSum a, CellSum b)
{
    return CellSum(a.values + b.values, a.weight + b.weight);
}

Cell cell_mean(CellSum sum)
{
    const vec4 mean = sum.values / sum.weight;
    return Cell(mean.rgb, sum.weight, mean.w);
}

int cell_index(FogGrid grid, ivec2 column, int slice)
{
    return (slice * int(grid.view.height) + column.y) * int(grid.view.width) + column.x;
}

ivec2 last_column(FogGrid grid)
{
    return ivec2(grid.view.width, grid.view.height) - 1;
}

float slice_start(FogGrid grid, float slice)
{
    return max(grid.start * exp2(slice / grid.slices_per_stop) - grid.shift, 0.0);
}

/* How far along a ray the ground ends the fog. */
float fog_end(FogGrid grid, Ray ray)
{
    const float height = ray.origin.y - grid.ground;
    return height > 0.0 && height < -ray.direction.y * FOG_ENDLESS ? height / -ray.direction.y
                                                                   : FOG_ENDLESS;
}

#endif
