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
ASSERT_SIZE(Backdrop, 24);

/* One picture of a window. A table of them starts with the newest. */
STRUCT(Past)
{
    ADDRESS(Longs) colours;
    ADDRESS(Words) alphas;
    ADDRESS(Longs) links;
};
ASSERT_SIZE(Past, 24);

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

STRUCT(LinkArguments)
{
    ADDRESS(Longs) links;
    ADDRESS(Words) alphas;
    ADDRESS(Words) depths;
    ADDRESS(Words) motions;
    ADDRESS(Words) approaches;
    ADDRESS(Words) weights;
    Grid grid;
    float scale_stops; /* log2 of the picture's depth scale */
    float outline_trust;
    uint moves; /* if zero, only links, alphas and depths are there */
    uint has_weights;
};

/* History is weighed in spans, each some times longer than the one before. */
#define SPANS 3u

/* In 64-bit items: what is kept of the spans for each pixel, and for each square of 2 by 2. */
#define GLEANING_SIZE (SPANS + 1u)
#define EVIDENCE_SIZE (SPANS + 1u)

STRUCT(HistoryArguments)
{
    ADDRESS(Longs) pixels;
    ADDRESS(Pasts) pasts;
    ADDRESS(Longs) gleanings;
    ADDRESS(Longs) evidence;
    ADDRESS(Longs) verdicts; /* one for each square */
    Grid grid;
    Grid squares;
    uint ends[SPANS]; /* the first age after each span; the last is the number of pictures */
};

#define BLUR_TILE 32

STRUCT(BlurArguments)
{
    ADDRESS(Longs) pixels;
    ADDRESS(Longs) blurred;
    ADDRESS(Longs) links;
    ADDRESS(Longs) fastest;  /* two floats a tile: its longest streak */
    ADDRESS(Longs) reaching; /* the same, of all streaks that may cross it */
    Backdrop backdrop;
    Grid grid;
    Grid tiles;
    float shutter;
    float longest; /* streak, in pixels */
};

/* The halo, and every level under it, is four halves a cell, with the exposure applied. */
STRUCT(BloomArguments)
{
    ADDRESS(Longs) pixels;
    ADDRESS(Longs) halo;
    Backdrop backdrop;
    Grid grid;
    Grid halo_grid;
    float gain;
    uint veils;
};

STRUCT(PyramidArguments)
{
    ADDRESS(Longs) fine;
    ADDRESS(Longs) coarse;
    Grid fine_grid;
    Grid coarse_grid;
    float own_share; /* of the fine level's result */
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
