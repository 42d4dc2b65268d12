#version 460
/* Reads evidence, and writes verdicts. An invocation takes a square, and weighs it with the eight
 * around it: over so many pixels noise averages out, and a change does not. */
#include "history.glsl"

/* The sum of the squared weights of the 36 pixels: what is left of one pixel's variance. */
const float POOLING = 36.0 / 1024;

/* Changes that are let pass: this share of the brightness, and this share of the contrast, which is
 * what an edge gives when rounding and jitter move it by a third of a pixel. */
const float FAINT = 0.003, EDGE_SHIFT = 0.07;

/* In standard deviations: all of a span is kept up to the first, and none from the second. */
const float SURELY_NOISE = 2, SURELY_CHANGE = 3.5;

/* The evidence around a square, under a tent. */
struct Pool {
    mat3x4 changes; /* each with the variance seen in it */
    float variance, flutter;
    float darkest, brightest;
};

Pool pool_at(ivec2 place)
{
    Pool pool = Pool(mat3x4(0), 0, 0, 65504, 0);
    [[dont_unroll]] for (int i = 0; i < 9; i++)
    {
        const ivec2 offset = around(i);
        const uint square = cell_near(args.squares, place + offset);
        const float weight = (2 - abs(offset.x)) * (2 - abs(offset.y)) / 16.0;
        UNROLL for (uint span = 0; span < SPANS; span++)
        {
            const vec4 change = halves_load(args.evidence, evidence_index(square, span));
            pool.changes[span] += weight * vec4(change.rgb, change.a * change.a);
        }
        const vec4 about = halves_load(args.evidence, evidence_index(square, SPANS));
        pool.variance += weight * about.x * about.x;
        pool.flutter += weight * about.y * about.y;
        pool.darkest = min(pool.darkest, about.z);
        pool.brightest = max(pool.brightest, about.z);
    }
    return pool;
}

void main()
{
    ivec2 place;
    if (!find_cell(place, args.squares))
        return;
    const Pool pool = pool_at(place);
    const float allowed =
        (FAINT * pool.brightest + EDGE_SHIFT * (pool.brightest - pool.darkest)) / SURELY_NOISE;
    /* A square of four pixels flutters by a quarter of their variance. Any more is shared with the
     * squares around, and does not average out. */
    const float shared_variance = max(1.2 * pool.flutter - pool.variance / 4, 0);

    vec4 verdict = vec4(0, 0, 0, sqrt(pool.variance));
    float kept = 1, start = 1;
    UNROLL for (uint span = 0; span < SPANS; span++)
    {
        const float scarcity = 1 / start + 1 / max(args.ends[span] - start, 1);
        /* The span's own noise counts for half, so that one stray sample explains itself. */
        const float variance = POOLING * mix(scarcity * pool.variance, pool.changes[span].a, 0.5)
                               + scarcity * shared_variance + allowed * allowed;
        const float score = sqrt(squared(pool.changes[span].rgb) / max(variance, 1e-24));
        verdict[span] = kept = min(kept, 1 - smoothstep(SURELY_NOISE, SURELY_CHANGE, score));
        start = args.ends[span];
    }
    halves_store(args.verdicts, cell_of(args.squares, place), verdict);
}
