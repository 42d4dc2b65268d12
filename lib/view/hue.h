/* The colours of membrane and amber. Shared by C and GLSL. */
#ifndef IMPASTO_HUE_H
#define IMPASTO_HUE_H

#include "view/view.h"

/* Grey becomes the colour of flesh or of resin, and a strong colour stays as it is. */
SHARED vec3 skin_hue(vec3 albedo, bool amber)
{
    const float most = maxf(maxf(albedo.x, albedo.y), maxf(albedo.z, 1e-6f));
    const float strength = 1.0f - minf(albedo.x, minf(albedo.y, albedo.z)) / most;
    const float own = clampf(amber ? 3.0f * strength - 1.2f : 3.0f * strength, 0.0f, 1.0f);
    const vec3 usual = amber ? vec3(1.5f, 0.66f, 0.045f) : vec3(1.35f, 0.56f, 0.46f);
    return add3(scale3(albedo, own),
                scale3(mul3(albedo, usual), (1.0f - own) / maxf(1.5f * most, 1.0f)));
}

#endif
