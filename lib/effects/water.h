/* What the shaders of water are given, in world space. Shared by C and GLSL. */
#ifndef IMPASTO_WATER_H
#define IMPASTO_WATER_H

#include "view/view.h"

#define WATER_MIRROR 0u
#define WATER_BEYOND 1u /* what is on the far side of the sheet: beneath it, as a rule */

/* Features of its shader: nothing bends its surface; its waves hide how what it shows moves. */
#define WATER_FLAT 1u
#define WATER_CHOPPY 2u

/* A shore is felt for this many wavelengths, and is measured for this many cells. */
#define SHORE_REACH 1.0f
#define SHORE_CELLS 24

#define SHORE_PASSES 3u
#define SHORE_GROUP 64u

/* In the waves' own space. A cell holds two signed bytes that point away from the shore, and above
 * them its distance, in 16 bits that run to SHORE_CELLS. */
STRUCT(ShoreMap)
{
    ADDRESS(Words) cells;
    vec2 corner;
    float cell;
    uint width;
    uint height;
    uint spare;
};

STRUCT(ShoreArguments)
{
    ADDRESS(Words) from;
    ADDRESS(Words) to;
    uint width;
    uint height;
};

/* Water that runs past an orb's glass, and so fills its foot. The colours are as in a Sheet. */
STRUCT(Sea)
{
    float level;
    vec3 absorbed; /* zero if there is none */
    vec3 deep;
};

STRUCT(Sheet)
{
    ShoreMap shore;
    Transform to_own;
    Transform to_waves;
    float side; /* 1 if it is seen from above, or -1 */
    float beats;
    float lap;
    float pace; /* these three are its Clock */
    float waves;
    float lapping; /* how strongly ripples leave the shore */
    float rain;
    float drops; /* along a wavelength */
    float mirror;
    float blur;
    float brightest; /* of the sky that it mirrors */
    vec3 colour;
    vec3 absorbed; /* of each colour, for each unit of depth */
    vec3 glow;
    vec3 deep; /* what is seen where it has no bottom */
};

#ifdef VULKAN
BUFFER8(Sheets, Sheet);
#endif

#endif
