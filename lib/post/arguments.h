/* What the shaders of shaders/post are given. Shared by C and GLSL. */
#ifndef IMPASTO_POST_ARGUMENTS_H
#define IMPASTO_POST_ARGUMENTS_H

#include "frame/planes.h"

#define POST_GROUP 128

/* In the order of --tonemap's words. */
#define TONEMAP_NEUTRAL 0u
#define TONEMAP_FILMIC 1u
#define TONEMAP_NONE 2u

/* How png and y4m show the passes that are not colours. */
#define SHOW_NORMAL 0u
#define SHOW_DEPTH 1u
#define SHOW_LOD 2u

STRUCT(Grid)
{
    uint width;
    uint height;
    uint pitch;
};

STRUCT(Backdrop)
{
    ADDRESS(Words) texels;
    Grid grid;
    uint shown; /* if zero, there are no texels */
};

/* One picture of a window. A table of them starts with the newest. */
STRUCT(Past)
{
    ADDRESS(Longs) colours;
    ADDRESS(Words) alphas;
    ADDRESS(Longs) links;
};

#ifdef VULKAN
BUFFER8(Pasts, Past);
#endif

STRUCT(MeanArguments)
{
    ADDRESS(Longs) pixels;
    ADDRESS(Pasts) pasts;
    Grid grid;
    uint count;
};

STRUCT(ShowArguments)
{
    ADDRESS(Longs) pixels;
    Grid grid;
    uint show;
    float depth_scale;
};

STRUCT(DevelopArguments)
{
    ADDRESS(Longs) pixels;
    ADDRESS(Words) first; /* the planes of the result */
    ADDRESS(Words) second;
    Backdrop backdrop;
    Grid grid;
    float gain;
    uint tonemap;
    uint opaque; /* zero to keep the canvas's alpha */
};

#endif
