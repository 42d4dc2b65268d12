/* What gather, judge and blend share. Gather follows each pixel back through the window and takes
 * the mean of each span of it; judge finds the spans that differ from what is newer by more than
 * noise explains; and blend mixes the others. All that passes between them is four halves an item:
 *
 *   gleanings  of a pixel:  for each span, its mean less the newest picture; then their weights
 *   evidence   of a square: for each span, its mean signal less that of all newer pictures, and
 *                           the noise seen in that; then a picture's noise, flutter and brightness
 *   verdicts   of a square: for each span, how much of it to keep; then the noise of one picture
 *
 * Noise is the root mean square, in one pixel, of the length of the signal's error. Flutter is the
 * same for a square's mean, and so includes what a sample's one lens point or instant adds. */
#include "common.glsl"

#include "links.glsl"

ARGUMENTS(HistoryArguments, args);

/* Items of one kind lie together, in the order of the grid. */
uint gleaning_index(ivec2 place, uint item)
{
    return item * args.squares.pitch * args.squares.height * 4 + cell_of(args.grid, place);
}

uint evidence_index(uint square, uint item)
{
    return item * args.squares.pitch * args.squares.height + square;
}

/* What changes are looked for in. Alpha is part of it, since a black thing, or a shadow on an
 * invisible ground, has no colour. */
vec3 signal_of(vec4 pixel)
{
    return pixel.rgb + 0.25 * pixel.a;
}

float squared(vec3 v)
{
    return dot(v, v);
}

uint span_end(uint span)
{
    return span == 0 ? args.ends[0] : span == 1 ? args.ends[1] : args.ends[2];
}

/* The nine offsets from -1,-1 to 1,1, without the division that lavapipe does a lane at a time. */
ivec2 around(int i)
{
    const int row = i * 11 >> 5;
    return ivec2(i - 3 * row, row) - 1;
}
