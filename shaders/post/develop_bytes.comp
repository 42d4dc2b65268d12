#version 460
/* Reads a canvas and its backdrop, and writes sRGB bytes with alpha. An invocation takes a square
 * of 2 by 2 pixels. */
#include "display.glsl"

uint bytes_of(vec4 pixel, ivec2 place, float span)
{
    const uvec4 bytes = uvec4(ivec4(pixel * 255 + vec4(vec3(dither(place, span)), 0.5)));
    return bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
}

void store_pair(ivec2 place, vec4 left, vec4 right, float span)
{
    Longs(args.first).at[cell_of(args.grid, place) / 2] = packUint2x32(
        uvec2(bytes_of(left, place, span), bytes_of(right, place + ivec2(1, 0), span)));
}

void main()
{
    ivec2 corner;
    if (!find_block(corner, args.grid, 2, 2))
        return;
    const mat4 square = square_at(corner);
    const float span = dither_span(square);
    store_pair(corner, square[0], square[1], span);
    if (corner.y + 1 < args.grid.height)
        store_pair(corner + ivec2(0, 1), square[2], square[3], span);
}
