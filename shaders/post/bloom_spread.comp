#version 460
/* Mixes a level of the pyramid into the next finer one, in place. An invocation takes a fine cell.
 */
#include "common.glsl"

#include "pyramid.glsl"

ARGUMENTS(PyramidArguments, args);

void main()
{
    ivec2 place;
    if (!find_cell(place, args.fine_grid))
        return;
    const uint cell = cell_of(args.fine_grid, place);
    const vec4 wider = stretched(args.coarse, args.coarse_grid, place);
    halves_store(args.fine, cell, mix(wider, halves_load(args.fine, cell), args.own_share));
}
