/* Marching past a light. Steps of equal angle, as the light sees them, each hold the same share of
 * its inverse square (Kulla and Fajardo, 2012), and cross its cookie evenly. */
#ifndef SWEEP_GLSL
#define SWEEP_GLSL

/* The integral of f / (core^2 + aside^2) is the sum of f over the steps, times angle / core. */
struct Sweep {
    float core;
    float angle; /* of each step */
    vec2 way;
    mat2 turn;
};

/* `span` is measured from where the ray comes nearest the light, and `core` is how near that is,
 * widened by the light's own size. `chance` is from 0 to 1. */
Sweep sweep_over(vec2 span, float core, int steps, float chance)
{
    const vec2 angles = atan(span / core);
    const float angle = max(angles.y - angles.x, 0.0) / float(steps);
    const float first = angles.x + angle * chance;
    return Sweep(core, angle, vec2(cos(first), sin(first)),
                 mat2(cos(angle), sin(angle), -sin(angle), cos(angle)));
}

/* Takes a step, and returns where in the span it is. */
float sweep_aside(inout Sweep sweep)
{
    const vec2 way = sweep.way;
    sweep.way = sweep.turn * way;
    return sweep.core * way.y / max(way.x, 1e-7);
}

#endif
