/* Reads the newest picture, gleanings and verdicts, and writes the canvas. An invocation takes a
 * pixel. */
#include "history.glsl"

#include "colours.glsl"

/* Neighbours make up a pixel's history to this many pictures, or to this share of the window. */
const float ENOUGH = 6, ENOUGH_SHARE = 0.75;

/* A neighbour that differs by this many times the noise lies beyond an edge. */
const float EDGE = 7;

vec4 newest_at(Past newest, uint cell)
{
    return vec4(colour_load(newest.colours, cell), share_unpack(byte_load(newest.alphas, cell)));
}

/* The way from a pixel to the mean of those around it that differ only by noise. What one pixel
 * takes another gives, so no light is lost. */
vec4 towards_neighbours(Past newest, ivec2 place, vec4 own, float noise, int count)
{
    const float reach = max(EDGE * EDGE * noise * noise, 1e-20);
    vec4 sum = vec4(0);
    [[dont_unroll]] for (int i = 0; i < count; i++)
    {
        const vec4 step = newest_at(newest, cell_near(args.grid, place + around(i))) - own;
        const float likeness = max(1 - squared(signal_of(step)) / reach, 0);
        sum += likeness * likeness * step;
    }
    return sum / 9;
}

void main()
{
    ivec2 place;
    if (!find_cell(place, args.grid))
        return;
    const uint cell = cell_of(args.grid, place);
    Past newest = args.pasts.at[0];
    const vec4 own = newest_at(newest, cell);
    const vec4 verdict = halves_load(args.verdicts, cell_of(args.squares, place / 2));
    const vec3 weights =
        verdict.xyz * halves_load(args.gleanings, gleaning_index(place, SPANS)).xyz;

    vec4 sum = vec4(0);
    UNROLL for (uint span = 0; span < SPANS; span++) sum +=
        weights[span] * halves_load(args.gleanings, gleaning_index(place, span));

    const float pictures = 1 + weights.x + weights.y + weights.z;
    const float stand_ins = max(min(ENOUGH_SHARE * args.ends[SPANS - 1], ENOUGH) - pictures, 0);
    sum += stand_ins * towards_neighbours(newest, place, own, verdict.w, stand_ins > 0 ? 9 : 0);

    vec4 pixel = own + sum / (pictures + stand_ins);
    pixel.a = pixel.a > 0.999 ? 1 : max(pixel.a, 0);
#ifndef DATA_PASS
    pixel.rgb = max(pixel.rgb, 0);
#endif
    pixel_store(args.pixels, cell, pixel);
}
