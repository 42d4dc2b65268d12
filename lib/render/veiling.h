/* What the passes that put fog and halos over a picture are given. Shared by C and GLSL. */
#ifndef IMPASTO_VEILING_H
#define IMPASTO_VEILING_H

#include "render/passes.h"

STRUCT(VeilArguments)
{
    ADDRESS(Views) views;
    ADDRESS(Lightings) lighting;
    ADDRESS(FogGrids) grid;
    ADDRESS(Sieves) sieves; /* in the sample's view */
    ADDRESS(Halos) halos;
    ADDRESS(Sums) sums;
};

STRUCT(TrustArguments)
{
    ADDRESS(Views) views;
    ADDRESS(FogGrids) now;
    ADDRESS(FogGrids) before;
    ADDRESS(Words) colour;
    ADDRESS(Words) alpha;
    ADDRESS(Words) depth;
    ADDRESS(Words) weight;
    float depth_scale;
    float sky; /* about its luminance */
};

#endif
