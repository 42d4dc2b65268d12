/* What the passes that put fog and halos over a picture are given. Shared by C and GLSL. */
#ifndef IMPASTO_VEILING_H
#define IMPASTO_VEILING_H

#include "fog/froxels.h"
#include "render/passes.h"

/* A feature of veil_halos, beside those of lighting.h: there is fog too. */
#define VEIL_FOG 0x400u

#define SIEVE_OF_BODIES 0u
#define SIEVE_OF_HALOS 1u

STRUCT(VeilArguments)
{
    ADDRESS(Views) views;
    ADDRESS(Lightings) lighting;
    ADDRESS(FogGrids) grid;
    ADDRESS(Sieves) sieves; /* in the sample's view */
    ADDRESS(Halos) halos;
    ADDRESS(Texels) texels;
    ADDRESS(Sums) shaded; /* what the sample would have added without fog */
    ADDRESS(Sums) sums;
    uint picture; /* its number */
    uint first;   /* 1 for its first sample */
};

STRUCT(TrustArguments)
{
    ADDRESS(Views) views;
    ADDRESS(FogGrids) grids;
    ADDRESS(Words) colour;
    ADDRESS(Words) alpha;
    ADDRESS(Words) depth;
    ADDRESS(Words) weight;
    float depth_scale;
    float sky; /* about its luminance */
};

#endif
