#version 460
/* Changes a canvas of normals, depths or levels of detail, in place, into colours that show them.
 * An invocation takes a pixel. */
#include "common.glsl"

#include "base/colour.h"

ARGUMENTS(ShowArguments, args);

/* In sRGB. */
vec3 shown(vec3 value)
{
    if (args.show == SHOW_NORMAL)
        return value * 0.5 + 0.5;
    if (args.show == SHOW_DEPTH) {
        const float depth = min(abs(value.x) / args.depth_scale, 1e6);
        return vec3(1 / (1 + depth * depth * depth));
    }
    const float hue = (value.x - 1) / 7;
    return 0.55 + 0.4 * cos(2 * PI * (hue + vec3(1, 0, 2) / 3));
}

void main()
{
    ivec2 place;
    if (!find_cell(place, args.grid))
        return;
    const uint cell = cell_of(args.grid, place);
    const vec4 pixel = pixel_load(args.pixels, cell);
    const vec3 srgb = clamp(shown(pixel.rgb / max(pixel.a, 1e-3)), 0, 1);
    const vec3 linear =
        vec3(srgb_to_linear(srgb.r), srgb_to_linear(srgb.g), srgb_to_linear(srgb.b));
    pixel_store(args.pixels, cell, vec4(linear * pixel.a, pixel.a));
}
