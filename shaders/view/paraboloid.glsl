/* A lamp's view. It sees up to a hemisphere, in which the direction d lies at the pixel
 * centre + focal * d.xy / (|d| + d.z). That keeps angles, and takes circles to circles. Its `blur`
 * is the lamp's radius times `focal`, and depths are distances from the eye.
 *
 * A texel's low word is the nearness, one over the depth, of the first thing that stops light. Its
 * high word is that of the first veil, with an opacity in place of its low byte: a veil is a sheer
 * part of a model that stands around the lamp, as a shade does, or the fog of a cloak. Both are the
 * bits of floats, and the greatest wins; lavapipe 22.3 gets the atomic minimum of unsigned 32-bit
 * words wrong. */
#ifndef PARABOLOID_GLSL
#define PARABOLOID_GLSL

#include "view/view.h"

/* Of length 1 + dot(place, place). */
vec3 paraboloid_direction(vec2 place)
{
    return vec3(2.0 * place, 1.0 - dot(place, place));
}

/* The length of a line from the eye that grazes a ball; zero from inside it. */
float grazing_length(vec3 centre, float radius)
{
    return sqrt(max(dot(centre, centre) - radius * radius, 0.0));
}

/* Whether a ball, in the view's space, reaches into the cone that the view's sides touch. */
bool paraboloid_sees(View view, vec3 centre, float radius)
{
    const vec3 rim = paraboloid_direction(vec2((view.centre.x + 0.5) / view.focal, 0.0));
    const float grazing = grazing_length(centre, radius);
    return grazing == 0.0 || centre.z * (2.0 - rim.z) > rim.z * grazing - rim.x * radius;
}

/* The least width of a texel within a ball, times `focal`. */
float paraboloid_divisor(View view, vec3 centre, float radius)
{
    const float away = length(centre);
    return max(max(away + centre.z - 2.0 * radius, away - radius), view.blur / view.focal);
}

#endif
