/* What the passes that show a transition are given. Shared by C and GLSL. */
#ifndef IMPASTO_FADE_PASSES_H
#define IMPASTO_FADE_PASSES_H

#include "render/passes.h"

#define LIST_RUN 16u /* pixels that an invocation of fade_list looks at */

/* A feature of fade_stash. fade_scar and fade_track take those of DRAW_CUT. */
#define STASH_BACK 1u
/* A feature of fade_fog, beside those of light and fog: the instance is INSTANCE_SWEPT. */
#define FOG_OF_CELLS 0x10000000u

STRUCT(FadeArguments)
{
    ADDRESS(Records) own;
    ADDRESS(Fadings) fadings; /* the instance at each of the moments that views are kept for */
    ADDRESS(Lightings) lighting;
    ADDRESS(FogGrids) fog;
    ADDRESS(Sieves) sieves;
    ADDRESS(Sums) stash; /* the sums of the samples before this one */
    ADDRESS(Works) work; /* then the pixels that motes have won: y above 16 bits of x */
    Axes to_model;
    uint x; /* the rectangle that holds it */
    uint y;
    uint width;
    uint height;
    uint instance;
    uint flags;
    uint amber; /* 1 if it is */
    float time; /* in turns of its wavering, from 0 to 1 */
};

#endif
