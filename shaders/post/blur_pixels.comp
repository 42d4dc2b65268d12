#version 460
/* Reads the canvas, links and the tiles' streaks, and writes the blurred canvas. An invocation
 * takes a pixel.
 *
 * At each of several instants it looks for what has moved onto the pixel, by the fixed-point
 * iteration of Bowles et al. (2012), from two guesses: the longest streak nearby, and the pixel's
 * own. So things hide one another rightly, and none gains or loses light. */
#include "streaks.glsl"

const int NOWHERE = LINK_SKY + 1;

/* What covers a place at a time, if a search from `guess` finds it; else its depth is NOWHERE.
 * `farthest` keeps the farthest thing met on the way. */
Mover search(inout Mover farthest, vec2 place, float time, vec2 guess)
{
    const Mover first = mover_at(place + time * guess);
    Mover second = mover_at(place + time * first.streak);
    if (first.depth > farthest.depth)
        farthest = first;
    const vec2 miss = time * (second.streak - first.streak);
    const float slack = 1 + 0.25 * abs(time) * length(second.streak);
    if (dot(miss, miss) > slack * slack)
        second.depth = NOWHERE;
    return second;
}

void main()
{
    ivec2 place;
    if (!find_cell(place, args.grid))
        return;
    const vec2 centre = place + 0.5;
    const Mover own = mover_at(centre);
    const vec2 longest = floats_load(args.reaching, cell_of(args.tiles, place / BLUR_TILE));
    const vec4 sharp = pixel_load(args.pixels, own.cell);

    const int count = samples_along(longest);
    vec4 sum = vec4(0);
    for (int i = 0; i < count; i++) {
        const float time = instant(i, count, place);
        Mover farthest = own;
        const Mover passing = search(farthest, centre, time, longest);
        const Mover staying = search(farthest, centre, time, own.streak);
        const Mover front = passing.depth < staying.depth ? passing : staying;
        /* What a thing uncovers was never seen; what lies beside it stands in. */
        sum += pixel_load(args.pixels, front.depth == NOWHERE ? farthest.cell : front.cell) - sharp;
    }
    pixel_store(args.blurred, own.cell, sharp + sum / max(count, 1));
}
