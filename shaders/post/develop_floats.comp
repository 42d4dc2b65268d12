#version 460
/* Reads a canvas and its backdrop, and writes linear, premultiplied floats. An invocation takes a
 * pixel. */
#include "common.glsl"

#include "backdrop.glsl"

ARGUMENTS(DevelopArguments, args);

void main()
{
    ivec2 place;
    if (!find_cell(place, args.grid))
        return;
    const vec4 seen = seen_at(args.pixels, args.grid, args.backdrop, place);
    pixel_store(Longs(args.first), cell_of(args.grid, place),
                vec4(seen.rgb * args.gain, args.opaque != 0 ? 1 : seen.a));
}
