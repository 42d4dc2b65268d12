/* What the passes that show a transition are given. Shared by C and GLSL. */
#ifndef IMPASTO_FADE_PASSES_H
#define IMPASTO_FADE_PASSES_H

#include "render/passes.h"

/* In a texel's owner, beside its instance: no cluster has this level. */
#define OWNER_MOTE (OWNER_OPENING | 63u << OWNER_INSTANCE_BITS)

/* A feature of fade_stash. */
#define STASH_BACK 1u

STRUCT(FadeArguments)
{
    ADDRESS(Records) own;
    ADDRESS(Fadings) fadings; /* the instance at each of the moments that views are kept for */
    ADDRESS(Lightings) lighting;
    ADDRESS(FogGrids) fog;
    ADDRESS(Sieves) sieves;
    ADDRESS(Sums) stash; /* the sums of the samples before this one */
    Axes to_model;
    uint x; /* the rectangle that holds it */
    uint y;
    uint width;
    uint height;
    uint instance;
    uint flags;
    float time; /* in turns of its wavering, from 0 to 1 */
};

#endif
