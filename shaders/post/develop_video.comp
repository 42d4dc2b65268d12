#version 460
/* Reads a canvas and its backdrop, and writes a plane of luma, and one of Cb and Cr in turn at half
 * the size. An invocation takes 4 by 2 pixels.
 *
 * Y4M cannot name its matrix, so it is that of BT.601, which ffmpeg assumes at every size. */
#include "display.glsl"

const vec3 LUMA = vec3(0.299, 0.587, 0.114);

/* Two bytes each of upper luma, lower luma and chroma. */
uvec3 encode_square(ivec2 corner)
{
    const mat4 square = square_at(corner);
    const float span = dither_span(square);
    uvec3 bytes = uvec3(0);
    UNROLL for (int i = 0; i < 4; i++)
    {
        const float luma = 16 + 219 * dot(square[i].rgb, LUMA);
        bytes[i / 2] |= int(luma + dither(corner + ivec2(i % 2, i / 2), span)) << 8 * (i % 2);
    }
    const vec3 mean = (square * vec4(0.25)).rgb;
    const vec2 chroma = 128 + 112 * (mean.br - dot(mean, LUMA)) / (1 - LUMA.br);
    const ivec2 levels = ivec2(chroma + dither(corner / 2, span));
    bytes.z = levels.x | levels.y << 8;
    return bytes;
}

void main()
{
    ivec2 corner;
    if (!find_block(corner, args.grid, QUAD, 2))
        return;
    uvec3 words = uvec3(0);
    [[dont_unroll]] for (int x = 0; x < QUAD; x += 2) words |= encode_square(corner + ivec2(x, 0))
                                                               << 8 * x;

    args.first.at[cell_of(args.grid, corner) / QUAD] = words.x;
    if (corner.y + 1 < args.grid.height)
        args.first.at[cell_of(args.grid, corner + ivec2(0, 1)) / QUAD] = words.y;
    args.second.at[cell_of(args.grid, ivec2(corner.x, corner.y / 2)) / QUAD] = words.z;
}
