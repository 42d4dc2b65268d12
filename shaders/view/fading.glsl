/* Where a transition has got to, at a point of its model. */
#ifndef FADING_GLSL
#define FADING_GLSL

#include "view/fading.h"

/* How far noise frays the front of a dissolve, in heights. */
const float FRAYING = 0.75;

/* The optical depth of a cloak's fog to a light, at the usual haze. */
const float FOG_SHADOW = 0.4;

/* Nearly a cosine, whose period is 1. */
vec3 waves(vec3 phase)
{
    const vec3 t = abs(2.0 * fract(phase) - 1.0);
    return t * t * (6.0 - 4.0 * t) - 1.0;
}

/* A smooth swirl, from -1 to 1 each way, with about one eddy in each unit. It costs a tenth of what
 * hashed noise does. */
vec3 eddies(vec3 place)
{
    const mat3 turn = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);
    const vec3 turned = turn * place;
    return waves(0.5 * turned + 0.27 * waves(0.37 * place.yzx + vec3(0.1, 0.43, 0.71)));
}

float height_at(Fading fading, vec3 point)
{
    return dot(fading.way, point) + fading.start;
}

/* Both are from 0 to 1. Their sum is seldom near its ends, so the front hurries past those. */
float crumbling_of(float height, float noise)
{
    return smoothstep(0.0, 1.0 + FRAYING, clamp(height, 0.0, 1.0) + FRAYING * noise);
}

/* From 0 to 1: when the front of a dissolve reaches it. */
float crumbling_at(Fading fading, vec3 point)
{
    const vec3 broad = eddies(point * fading.lumps),
               fine = waves(2.3 * (point * fading.lumps).zxy + 0.6 * broad);
    const float noise = 0.5 + dot(0.137 * broad + 0.029 * fine, vec3(1.0));
    return crumbling_of(height_at(fading, point), noise);
}

/* In heights, each above zero where the solid still is: how far a point is from the cut of a cloak,
 * and from the front of a dissolve. `flags` say which to look at. */
vec2 solidity_at(Fading fading, uint flags, vec3 point)
{
    return vec2((flags & INSTANCE_CLOAK) != 0u ? height_at(fading, point) - fading.cut : NEVER,
                (flags & INSTANCE_DISSOLVE) != 0u ? crumbling_at(fading, point) - fading.front
                                                  : NEVER);
}

/* Whether the fronts that `flags` name have surely passed all of a ball of the model. */
bool is_swept(Fading fading, uint flags, vec3 centre, float radius)
{
    const float highest = height_at(fading, centre) + radius * length(fading.way);
    return ((flags & INSTANCE_CLOAK) != 0u && highest < fading.cut)
           || ((flags & INSTANCE_DISSOLVE) != 0u && crumbling_of(highest, 1.0) < fading.front);
}

#endif
