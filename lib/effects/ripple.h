/* What the shader of a ripple is given, in world space. Shared by C and GLSL. */
#ifndef IMPASTO_RIPPLE_H
#define IMPASTO_RIPPLE_H

#include "view/view.h"

#define RIPPLE_ON_SOLIDS 0xffffffffu

STRUCT(RippleArguments)
{
    uint64_t record; /* of the outlook */
    uint x;          /* the rectangle that holds it */
    uint y;
    uint width;
    uint height;
    uint water; /* the number of the opening that it stirs, or RIPPLE_ON_SOLIDS */
    vec3 centre;
    float radius;
    float reach;
    float wavelength;
    float strength;
    float phase; /* in turns */
    uint spare;
};

#endif
