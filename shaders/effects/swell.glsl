/* Trains of waves, as one pixel sees them. */
#ifndef SWELL_GLSL
#define SWELL_GLSL

#include "view/rays.glsl"

/* In cycles a pixel: waves start to fade at the first, and are gone by the second. */
const float RESOLVED = 0.12, LOST = 0.4;

/* The slope of a level surface, and the variance of what is too fine to be part of that. */
struct Chop {
    vec2 slope;
    float variance;
};

/* Much like the cosine and the sine of so many turns, but cheap, and alike on all devices. */
vec2 swing(float turns)
{
    const float x = 1.0 - 2.0 * fract(turns), bowl = 1.0 - x * x;
    return vec2(1.0 - 2.0 * bowl * bowl, 2.6 * x * bowl);
}

/* The columns are the steps in x and z, over a level surface, to the next pixel each way. */
mat2 footprint_of(View view, Ray ray, float depth)
{
    const vec2 run = ray.direction.xz / (sign(ray.direction.y + 1e-20) * 1e-6 + ray.direction.y);
    return mat2(view.axes.x.xz - view.axes.x.y * run, view.axes.y.xz - view.axes.y.y * run)
           * (depth / view.focal);
}

/* `rate` is a train's cycles in a pixel, squared. */
float share_seen(float rate)
{
    const float t = clamp((LOST * LOST - rate) / (LOST * LOST - RESOLVED * RESOLVED), 0.0, 1.0);
    return t * t;
}

float rate_of(vec2 cycles, mat2 footprint)
{
    const vec2 steps = cycles * footprint;
    return dot(steps, steps);
}

/* Adds a train whose slope is at most `steepest`, and here `sine` times that. What the pixel cannot
 * hold of it becomes roughness, and so does its curve across the pixel. */
void add_train(inout Chop chop, vec2 steepest, float sine, float rate)
{
    const float seen = share_seen(rate);
    chop.slope += steepest * (seen * sine);
    chop.variance += 0.5 * dot(steepest, steepest) * (1.0 - seen * seen * (1.0 - 8.0 * rate));
}

#endif
