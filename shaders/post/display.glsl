/* A canvas as a screen shows it, a square of 2 by 2 pixels at a time. */
#include "common.glsl"

#include "backdrop.glsl"
#include "base/colour.h"
#include "tonemap.glsl"

ARGUMENTS(DevelopArguments, args);

/* sRGB and straight alpha, from 0 to 1. */
vec4 displayed(ivec2 place)
{
    const vec4 seen = seen_at(args.pixels, args.grid, args.backdrop, place);
    const float alpha = args.opaque != 0 ? 1 : seen.a;
    const vec3 straight = alpha >= 0.5 / 255 ? seen.rgb * (args.gain / alpha) : vec3(0);
    const vec3 linear = tonemap(straight, args.tonemap);
    return vec4(linear_to_srgb(linear.r), linear_to_srgb(linear.g), linear_to_srgb(linear.b),
                alpha);
}

/* The upper two pixels, then the lower two. */
mat4 square_at(ivec2 corner)
{
    return mat4(displayed(corner), displayed(corner + ivec2(1, 0)), displayed(corner + ivec2(0, 1)),
                displayed(corner + ivec2(1, 1)));
}

/* The dither's span, in levels: none where a square is flat, and elsewhere so little under one that
 * a whole level, such as black or white, never moves. */
float dither_span(mat4 square)
{
    return square[0] == square[1] && square[0] == square[2] && square[0] == square[3] ? 0 : 0.96;
}

/* What to add before truncating. It is the same in every frame, so video pays little for it. */
float dither(ivec2 place, float span)
{
    return 0.5 + span * (pattern_at(place) - 0.5);
}
