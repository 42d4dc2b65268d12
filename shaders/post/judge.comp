#version 460
/* Reads evidence, and writes verdicts. An invocation takes a square, and weighs it with the eight
 * around it: over so many pixels noise averages out, and a change does not. */
#include "history.glsl"

/* The sum of the squared weights of the 36 pixels: what is left of one pixel's variance. */
const float POOLING = 36.0 / 1024;

/* Changes that are let pass: this share of the brightness, and what an edge would make by moving a
 * quarter of a pixel, as rounding and jitter move it. */
const float FAINT = 0.004, EDGE_SHIFT = 0.25 / 4;

/* In standard deviations: all of a span is kept up to the first, and none from the second. */
const float SURELY_NOISE = 2.5, SURELY_CHANGE = 4.5;

void main()
{
    ivec2 place;
    if (!find_block(place, args.squares, 1, 1) || place.x >= args.squares.width)
        return;

    mat3x4 changes = mat3x4(0); /* each with its variance */
    float variance = 0, darkest = 65504, brightest = 0;
    [[dont_unroll]] for (int i = 0; i < 9; i++)
    {
        const ivec2 offset = around(i);
        const uint square = cell_near(args.squares, place + offset);
        const float weight = (2 - abs(offset.x)) * (2 - abs(offset.y)) / 16.0;
        UNROLL for (uint span = 0; span < SPANS; span++)
        {
            const vec4 change = halves_load(args.evidence, evidence_index(square, span));
            changes[span] += weight * vec4(change.rgb, change.a * change.a);
        }
        const vec4 about = halves_load(args.evidence, evidence_index(square, SPANS));
        variance += weight * about.x * about.x;
        darkest = min(darkest, about.y);
        brightest = max(brightest, about.y);
    }

    const float allowed = FAINT * brightest + EDGE_SHIFT * (brightest - darkest);
    vec4 verdict = vec4(0, 0, 0, sqrt(variance));
    float kept = 1, start = 1;
    UNROLL for (uint span = 0; span < SPANS; span++)
    {
        /* The span's own noise counts for half, so that one stray sample explains itself. */
        const float due = variance * (1 / start + 1 / max(args.ends[span] - start, 1));
        const float noise = POOLING * mix(due, changes[span].a, 0.5);
        const float deviation = sqrt(noise + allowed * allowed / (SURELY_NOISE * SURELY_NOISE));
        const float score = length(changes[span].rgb) / max(deviation, 1e-12);
        verdict[span] = kept = min(kept, 1 - smoothstep(SURELY_NOISE, SURELY_CHANGE, score));
        start = args.ends[span];
    }
    halves_store(args.verdicts, cell_of(args.squares, place), verdict);
}
