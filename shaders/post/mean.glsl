/* Reads the colour and alpha of pictures in which nothing changed, and writes their plain mean.
 * An invocation takes a quad. */
#include "common.glsl"

#include "colours.glsl"

ARGUMENTS(MeanArguments, args);

void main()
{
    ivec2 corner;
    if (!find_block(corner, args.grid, QUAD, 1))
        return;
    const uint cell = cell_of(args.grid, corner);

    mat2x3 left = mat2x3(0), right = mat2x3(0);
    uvec4 alphas = uvec4(0);
    for (uint age = 0; age < args.count; age++) {
        Longs colours = args.pasts.at[age].colours;
        left += colours_load(colours, cell);
        right += colours_load(colours, cell + 2);
        alphas += uvec4(args.pasts.at[age].alphas.at[cell / QUAD]) >> uvec4(0, 8, 16, 24) & 0xff;
    }

    const mat4x3 sums = mat4x3(left[0], left[1], right[0], right[1]);
    UNROLL for (uint i = 0; i < QUAD; i++)
    {
        /* Division need not be exact, and the least gap would let a bright sky through. */
        const float alpha = alphas[i] == 255 * args.count ? 1 : alphas[i] / (255.0 * args.count);
        pixel_store(args.pixels, cell + i, vec4(sums[i] / args.count, alpha));
    }
}
