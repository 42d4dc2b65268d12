#version 460
/* Takes the light that scatters out of the canvas, in place, and writes it at half the size. An
 * invocation takes a square of 2 by 2 pixels. The backdrop's light is taken from the canvas too,
 * which may go below zero until the backdrop is put behind it. */
#include "common.glsl"

#include "backdrop.glsl"

ARGUMENTS(BloomArguments, args);

/* A little of everything, and far more of what is too bright to show. */
float scattered_share(float peak)
{
    return 0.04 + 0.16 * smoothstep(0.8, 3, peak);
}

void main()
{
    ivec2 square;
    if (!find_cell(square, args.halo_grid))
        return;
    vec4 sum = vec4(0);
    [[dont_unroll]] for (int i = 0; i < 4; i++)
    {
        const ivec2 place = 2 * square + ivec2(i & 1, i >> 1);
        if (place != held_inside(args.grid, place))
            continue;
        const vec3 seen = seen_at(args.pixels, args.grid, args.backdrop, place).rgb;
        const vec3 taken =
            min(seen * scattered_share(largest(seen) * args.gain), 65504 / args.gain);
        const uint cell = cell_of(args.grid, place);
        pixel_store(args.pixels, cell, pixel_load(args.pixels, cell) - vec4(taken, 0));
        sum += vec4(taken * args.gain, 1);
    }
    halves_store(args.halo, cell_of(args.halo_grid, square), sum / sum.a);
}
