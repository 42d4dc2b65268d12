/* Reads a canvas, and writes it as colour and alpha planes. An invocation takes a quad. */
#include "common.glsl"

#include "colours.glsl"

ARGUMENTS(DevelopArguments, args);

void main()
{
    ivec2 corner;
    if (!find_block(corner, args.grid, QUAD, 1))
        return;
    const uint cell = cell_of(args.grid, corner);

    vec4 pixels[QUAD];
    uint alphas = 0;
    UNROLL for (uint i = 0; i < QUAD; i++)
    {
        pixels[i] = corner.x + i < args.grid.width ? pixel_load(args.pixels, cell + i) : vec4(0);
        alphas |= share_pack(pixels[i].a) << 8 * i;
    }
    colours_store(Longs(args.first), cell, pixels[0].rgb, pixels[1].rgb);
    colours_store(Longs(args.first), cell + 2, pixels[2].rgb, pixels[3].rgb);
    args.second.at[cell / QUAD] = alphas;
}
