#version 460
/* Adds the halo to the canvas, in place. An invocation takes a pixel. */
#include "common.glsl"

#include "pyramid.glsl"

ARGUMENTS(BloomArguments, args);

void main()
{
    ivec2 place;
    if (!find_cell(place, args.grid))
        return;
    const uint cell = cell_of(args.grid, place);
    const vec3 halo = stretched(args.halo, args.halo_grid, place).rgb;
    const vec4 pixel = pixel_load(args.pixels, cell);
    const float veil = args.veils != 0 ? (1 - pixel.a) * min(largest(halo), 1) : 0;
    pixel_store(args.pixels, cell, pixel + vec4(halo / args.gain, veil));
}
