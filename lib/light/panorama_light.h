/* A panorama sky, as shaders see it. Shared by C and GLSL. */
#ifndef IMPASTO_PANORAMA_LIGHT_H
#define IMPASTO_PANORAMA_LIGHT_H

#include "light/texture.h"
#include "view/view.h"

#define PANORAMA_SUNS 2u
/* Each level is twice as rough as the one before, and the last is matte. */
#define PANORAMA_LEVELS 9u
#define AIM_NORMALS 13u /* along each side of the octahedron's square, corners included */
#define AIM_SIDE 32u

/* Its suns are not in it, but among the Lighting's; nor is what a matte ground hides. */
STRUCT(PanoramaLight)
{
    /* For each normal, a square of packed directions, spread as the light that matte gets is. */
    ADDRESS(Words) aims;
    Texture levels[PANORAMA_LEVELS];
    Axes axes;
    vec3 gain;
    vec3 ground; /* the radiance of the matte ground, if there is one */
    uint spare;
};
ASSERT_SIZE(PanoramaLight, 72 + PANORAMA_LEVELS * 16);

/* The whole of it, as a camera sees it. */
STRUCT(PanoramaView)
{
    Texture texture;
    Axes axes;
    vec3 gain;
};

#endif
