/* Reads the window's colours and links, and writes gleanings and evidence. An invocation takes a
 * square of 2 by 2 pixels.
 *
 * Places are followed exactly, and each picture is read once, at the nearest pixel. That blurs half
 * as much as interpolating would, and no more for old pictures than for new. */
#include "history.glsl"

#include "colours.glsl"

#define EACH_PIXEL UNROLL for (int i = 0; i < 4; i++)

const int DEPTH_SLACK = 2;  /* in a link's steps */
const float SLIP_SLACK = 1; /* in pixels; what hides more slowly is left to the judge */

/* A pixel on its way back through the pictures. */
struct Walker {
    vec2 place;
    uvec2 link;
    float weight;
};

/* Moves to the picture before, and gives the colour and alpha there. */
vec4 step_back(inout Walker walker, Longs colours, Longs links)
{
    const uvec2 from = walker.link;
    walker.place += link_motion(from);
    const ivec2 landing = ivec2(floor(walker.place));
    const uint cell = cell_near(args.grid, landing);
    walker.link = link_load(links, cell);

    /* Another depth that keeps pace may be only another sample of an outline, or of a blur. */
    const vec2 slip = link_motion(walker.link) - link_motion(from);
    const bool is_other = abs(link_depth(walker.link) - link_depth_before(from)) > DEPTH_SLACK;
    const float was_seen = is_other ? 1 - smoothstep(SLIP_SLACK, 2 * SLIP_SLACK, length(slip)) : 1;
    walker.weight *= landing == held_inside(args.grid, landing) ? was_seen * link_trust(from) : 0;
    return vec4(colour_load(colours, cell), link_alpha(walker.link));
}

/* The part of a square that alternates like a chessboard. It has the variance of one pixel's noise,
 * and is blind to slopes and to upright or level edges. */
vec3 grain_of(mat4 square)
{
    return signal_of(square * vec4(0.5, -0.5, -0.5, 0.5));
}

vec3 mean_of(mat4 square)
{
    return signal_of(square * vec4(0.25));
}

/* Tells a square's noise from its texture and from its changes, as the pictures go by. */
struct Gauge {
    vec3 grain, mean, swing; /* of the last picture */
    float variance, weight;
    float returns, largest_return;
};

/* Where there is no history to tell, the newest picture's own grain has to do. */
Gauge gauge_start(mat4 square)
{
    const float weight = 0.02;
    return Gauge(grain_of(square), mean_of(square), vec3(0), weight * squared(grain_of(square)),
                 weight, 0, 0);
}

/* Grain that does not last is noise. So is a swing of the mean that the next one takes back, which
 * neither a step nor a steady drift gives. */
void gauge_add(inout Gauge gauge, mat4 square, float weight)
{
    const vec3 grain = grain_of(square), mean = mean_of(square),
               swing = weight * (mean - gauge.mean);
    const float returned = -dot(swing, gauge.swing);
    gauge =
        Gauge(grain, mean, swing, gauge.variance + weight * squared(grain - gauge.grain) / 2,
              gauge.weight + weight, gauge.returns + returned, max(gauge.largest_return, returned));
}

/* Noise and flutter. One return alone is more likely something that passed quickly. */
vec2 gauge_read(Gauge gauge)
{
    return sqrt(vec2(gauge.variance / gauge.weight,
                     max(gauge.returns - gauge.largest_return, 0) / max(gauge.weight - 2, 2)));
}

/* Of some pictures, for each pixel: the weighted sum of their differences from the newest. */
struct Tally {
    mat4 sums;
    vec4 weights;
};

Tally walk(inout Walker walkers[4], inout Gauge gauge, mat4 newest, uint first, uint end)
{
    Tally tally = Tally(mat4(0), vec4(0));
    for (uint age = first; age < end; age++) {
        Longs colours = args.pasts.at[age].colours, links = args.pasts.at[age].links;
        mat4 found;
        float least = 1;
        EACH_PIXEL
        {
            found[i] = step_back(walkers[i], colours, links);
            tally.sums[i] += walkers[i].weight * (found[i] - newest[i]);
            tally.weights[i] += walkers[i].weight;
            least = min(least, walkers[i].weight);
        }
        gauge_add(gauge, found, least);
    }
    return tally;
}

ivec2 pixel_of(ivec2 square, int i)
{
    return 2 * square + ivec2(i % 2, i / 2);
}

void store_span(ivec2 square, uint span, Tally tally, Tally newer)
{
    mat4 change;
    EACH_PIXEL
    {
        const vec4 mean = tally.sums[i] / max(tally.weights[i], 1e-6);
        halves_store(args.gleanings, gleaning_index(pixel_of(square, i), span), mean);
        change[i] = (mean - newer.sums[i] / newer.weights[i]) * min(tally.weights[i], 1);
    }
    halves_store(args.evidence, evidence_index(cell_of(args.squares, square), span),
                 vec4(mean_of(change), length(grain_of(change))));
}

void main()
{
    ivec2 square;
    if (!find_cell(square, args.squares))
        return;
    Walker walkers[4];
    mat4 newest;
    Longs colours = args.pasts.at[0].colours, links = args.pasts.at[0].links;
    EACH_PIXEL
    {
        const ivec2 place = held_inside(args.grid, pixel_of(square, i));
        walkers[i] = Walker(place + 0.5, link_load(links, cell_of(args.grid, place)), 1);
        newest[i] =
            vec4(colour_load(colours, cell_of(args.grid, place)), link_alpha(walkers[i].link));
    }

    Gauge gauge = gauge_start(newest);
    Tally newer = Tally(mat4(0), vec4(1));
    mat4 weights = mat4(0);
    [[dont_unroll]] for (uint span = 0, first = 1; span < SPANS; first = span_end(span++))
    {
        const Tally tally = walk(walkers, gauge, newest, first, span_end(span));
        store_span(square, span, tally, newer);
        newer = Tally(newer.sums + tally.sums, newer.weights + tally.weights);
        weights += outerProduct(vec4(equal(uvec4(span), uvec4(0, 1, 2, 3))), tally.weights);
    }

    EACH_PIXEL halves_store(args.gleanings, gleaning_index(pixel_of(square, i), SPANS), weights[i]);
    halves_store(args.evidence, evidence_index(cell_of(args.squares, square), SPANS),
                 vec4(gauge_read(gauge), length(mean_of(newest)), 0));
}
