#version 460
/* Reads the backdrop and links, and writes the backdrop as the sky's motion blurs it. An invocation
 * takes a texel. Behind a thing the sky's motion is not known, and the texel stays as it is. */
#include "streaks.glsl"

#include "backdrop.glsl"

void main()
{
    const Grid grid = args.backdrop.grid;
    ivec2 texel;
    if (!find_block(texel, grid, 1, 1))
        return;
    const vec2 texels_per_pixel =
        vec2(grid.width, grid.height) / vec2(args.grid.width, args.grid.height);
    const Mover mover = mover_at((texel + 0.5) / texels_per_pixel);
    const vec2 streak = mover.depth == LINK_SKY ? mover.streak * texels_per_pixel : vec2(0);

    const int count = max(samples_along(streak), 1);
    vec3 sum = vec3(0);
    for (int i = 0; i < count; i++)
        sum += backdrop_at(args.backdrop, texel + instant(i, count, texel) * streak);
    Words(args.blurred).at[cell_of(grid, texel)] =
        texel.x < grid.width ? rgb9e5_pack(sum / count) : 0;
}
