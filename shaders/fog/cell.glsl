/* The cells of the fog's grid, and where they lie. */
#ifndef CELL_GLSL
#define CELL_GLSL

#include "fog/froxels.h"
#include "light/bodies.glsl"

/* A stretch of fog along a column. */
struct Cell {
    vec3 colour;     /* the light that it sends, over its opacity */
    float amount;    /* in a sample, its optical depth without noise; in the grid, its opacity */
    float thickened; /* what noise multiplies its optical depth by */
};

uint64_t cell_pack(Cell cell)
{
    return packUint2x32(
        uvec2(rgb9e5_pack(cell.colour), packHalf2x16(vec2(sqrt(cell.amount), cell.thickened))));
}

Cell cell_unpack(uint64_t bits)
{
    const uvec2 words = unpackUint2x32(bits);
    const vec2 halves = unpackHalf2x16(words.y);
    return Cell(rgb9e5_unpack(words.x), halves.x * halves.x, halves.y);
}

/* Cells are blended by their amounts, in a sum that starts as NO_FOG. */
const Cell NO_FOG = Cell(vec3(0.0), 0.0, 0.0);

void cell_add(inout Cell sum, Cell cell, float weight)
{
    weight *= cell.amount;
    sum = Cell(sum.colour + weight * cell.colour, sum.amount + weight,
               sum.thickened + weight * cell.thickened);
}

Cell cell_mean(Cell sum)
{
    const float share = 1.0 / max(sum.amount, 1e-30);
    return Cell(sum.colour * share, sum.amount, sum.amount > 0.0 ? sum.thickened * share : 1.0);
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
