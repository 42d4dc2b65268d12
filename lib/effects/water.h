/* What the shader of water is given, in world space. Shared by C and GLSL. */
#ifndef IMPASTO_WATER_H
#define IMPASTO_WATER_H

#include "view/view.h"

#define WATER_MIRROR 0u
#define WATER_BENEATH 1u

STRUCT(Sheet)
{
    Transform to_own;
    float waves;
};

#endif
