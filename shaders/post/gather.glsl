/* Reads the window's colours and links, and writes gleanings and evidence. An invocation takes a
 * square of 2 by 2 pixels.
 *
 * Places are followed exactly, and each picture is read once, at the nearest pixel. That blurs half
 * as much as interpolating would, and no more for old pictures than for new. */
#include "history.glsl"

#include "colours.glsl"

#define EACH_PIXEL UNROLL for (int i = 0; i < 4; i++)

/* A pixel on its way back through the pictures. */
struct Walker {
    vec2 place;
    uvec2 link;
    float weight;
};

/* Moves to the picture before, and gives the colour and alpha there. */
vec4 step_back(inout Walker walker, Longs colours, Longs links, bool is_oldest)
{
    const uvec2 from = walker.link;
    walker.place += link_motion(from);
    const ivec2 landing = ivec2(floor(walker.place));
    const uint cell = cell_near(args.grid, landing);
    walker.link = link_load(links, cell);

    /* A nearer thing that keeps pace is only the other side of an outline. How the oldest picture
     * moved lies outside the window. */
    const vec2 slip = link_motion(walker.link) - link_motion(from);
    const bool was_hidden = link_doubts(from) && (is_oldest || dot(slip, slip) > 0.25);
    const bool is_lost = was_hidden || landing != held_inside(args.grid, landing);
    walker.weight *= is_lost ? 0 : link_trust(from);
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

void main()
{
    ivec2 square_place;
    if (!find_block(square_place, args.squares, 1, 1) || square_place.x >= args.squares.width)
        return;
    const uint square = cell_of(args.squares, square_place);

    Walker walkers[4];
    uint cells[4];
    mat4 newest;
    Longs colours = args.pasts.at[0].colours, links = args.pasts.at[0].links;
    EACH_PIXEL
    {
        const ivec2 place = 2 * square_place + ivec2(i % 2, i / 2);
        const uint cell = cell_near(args.grid, place);
        cells[i] = cell_of(args.grid, place);
        walkers[i] = Walker(held_inside(args.grid, place) + 0.5, link_load(links, cell), 1);
        newest[i] = vec4(colour_load(colours, cell), link_alpha(walkers[i].link));
    }

    /* Grain that changes from picture to picture is noise, and not texture. Where there is no
     * history to tell, the newest picture's own grain has to do. */
    vec3 grain = grain_of(newest);
    vec2 variance = 0.02 * vec2(squared(grain), 1); /* weighted, and the weight */
    mat4 newer = mat4(0), weights = mat4(0);
    vec4 newer_weight = vec4(1);
    uint age = 1;
    [[dont_unroll]] for (uint span = 0; span < SPANS; span++)
    {
        mat4 sums = mat4(0), change;
        vec4 weight = vec4(0);
        for (; age < span_end(span); age++) {
            mat4 found;
            float least = 1;
            colours = args.pasts.at[age].colours, links = args.pasts.at[age].links;
            EACH_PIXEL
            {
                found[i] = step_back(walkers[i], colours, links, age + 1 == args.ends[SPANS - 1]);
                sums[i] += walkers[i].weight * (found[i] - newest[i]);
                weight[i] += walkers[i].weight;
                least = min(least, walkers[i].weight);
            }
            variance += least * vec2(0.5 * squared(grain_of(found) - grain), 1);
            grain = grain_of(found);
        }

        EACH_PIXEL
        {
            const vec4 mean = sums[i] / max(weight[i], 1e-6);
            halves_store(args.gleanings, gleaning_index(cells[i], span), mean);
            change[i] = (mean - newer[i] / newer_weight[i]) * min(weight[i], 1);
            newer[i] += sums[i];
            weights[i] += weight[i] * vec4(equal(uvec4(span), uvec4(0, 1, 2, 3)));
        }
        newer_weight += weight;
        halves_store(args.evidence, evidence_index(square, span),
                     vec4(mean_of(change), length(grain_of(change))));
    }

    EACH_PIXEL halves_store(args.gleanings, gleaning_index(cells[i], SPANS), weights[i]);
    halves_store(args.evidence, evidence_index(square, SPANS),
                 vec4(sqrt(variance.x / variance.y), length(mean_of(newest)), 0, 0));
}
