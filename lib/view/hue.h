/* The colours of membrane and amber. Shared by C and GLSL. */
#ifndef IMPASTO_HUE_H
#define IMPASTO_HUE_H

#include "view/view.h"

/* Where a model is grey, it takes the colour of flesh or of resin. */
SHARED vec3 skin_hue(vec3 albedo, bool amber)
{
    const float most = maxf(albedo.x, maxf(albedo.y, albedo.z)),
                least = minf(albedo.x, minf(albedo.y, albedo.z));
    const float own = minf(4.0f * (most - least) / maxf(most, 1e-6f), 1.0f);
    const vec3 usual = amber ? vec3(1.5f, 0.66f, 0.045f) : vec3(1.35f, 0.56f, 0.46f);
    return add3(scale3(albedo, own), scale3(usual, minf(most, 0.66f) * (1.0f - own)));
}

#endif
