#version 460
/* Reads a level of the pyramid, and writes the next coarser one, through a tent that keeps a small
 * light from flickering as it moves. An invocation takes a coarse cell. */
#include "common.glsl"

ARGUMENTS(PyramidArguments, args);

void main()
{
    ivec2 place;
    if (!find_cell(place, args.coarse_grid))
        return;
    vec4 sum = vec4(0);
    for (int i = 0; i < 16; i++) {
        const ivec2 offset = ivec2(i & 3, i >> 2);
        const vec2 tent = 2 - abs(offset - 1.5);
        sum += tent.x * tent.y
               * halves_load(args.fine, cell_near(args.fine_grid, 2 * place + offset - 1));
    }
    halves_store(args.coarse, cell_of(args.coarse_grid, place), sum / 16);
}
