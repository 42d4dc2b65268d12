/* What the passes of motion blur share. A streak is the way that a point goes while the shutter is
 * open, in pixels; the point is at its middle. */
#include "common.glsl"

#include "links.glsl"

ARGUMENTS(BlurArguments, args);

const float SAMPLE_SPACING = 1.5; /* in pixels */
const int SAMPLE_LIMIT = 64;

struct Mover {
    uint cell;
    vec2 streak;
    int depth;
};

Mover mover_at(vec2 place)
{
    const uint cell = cell_near(args.grid, ivec2(floor(place)));
    const uvec2 link = link_load(args.links, cell);
    const vec2 streak = link_motion(link) * args.shutter;
    return Mover(cell, streak * min(args.longest * inversesqrt(dot(streak, streak) + 1e-9), 1),
                 link_depth(link));
}

vec2 longer(vec2 a, vec2 b)
{
    return dot(b, b) > dot(a, a) ? b : a;
}

/* None for a streak that stays within its pixel. */
int samples_along(vec2 streak)
{
    const float size = length(streak);
    return size < 1 ? 0 : min(int(size / SAMPLE_SPACING) + 4, SAMPLE_LIMIT);
}

/* From -0.5 to 0.5, and staggered from pixel to pixel so that long streaks show no steps. */
float instant(int i, int count, ivec2 place)
{
    return (i + pattern_at(place)) / count - 0.5;
}
