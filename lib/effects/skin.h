/* What the shader of membranes and ambers is given. Shared by C and GLSL. */
#ifndef IMPASTO_EFFECT_SKIN_H
#define IMPASTO_EFFECT_SKIN_H

#include "view/hue.h"

#define NO_SKIN 0xffffffffu

/* Features of its passes, beside those of lighting.h and passes.h. */
#define SKIN_MEMBRANES 0x10000000u
#define SKIN_AMBERS 0x20000000u

/* One skin, for a picture. */
STRUCT(Hide)
{
    vec3 centre; /* of its model's box */
    float blur;
    vec3 half_size; /* likewise */
    float refraction;
    float murk;
    float veins;
    float glow;
    float beat;  /* from 0 to 1 */
    float turn;  /* of amber's rays, in radians */
    float trust; /* in the history of its look */
    float seed;
    uint amber; /* 0 or 1 */
};
ASSERT_SIZE(Hide, 64);

/* All the skins of one rank. */
STRUCT(Skins)
{
    uint64_t hides;
    ADDRESS(Words) numbers; /* of each instance's Hide, if it has one */
    uint flag;              /* that their instances have */
    uint around;            /* the instance that the eye is in, or NO_SKIN */
    vec3 colour;            /* of that one */
    uint spare;
};

#ifndef VULKAN
#include "view/world.h"

/* Brings World.hides up to a picture, given its stage and that of the picture before. */
bool hides_send(World *world, const Stage *now, const Stage *before, Error *err);
#endif

#endif
