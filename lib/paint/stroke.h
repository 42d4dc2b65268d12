/* The strokes that cover a model. Shared by C and GLSL.
 *
 * They lie in layers, each a whole coat, and each with half the spacing of the one before. An
 * instance's looseness gives a fineness, which counts in layers; every stroke shows over its own
 * range of fineness. So strokes never move or grow: as looseness changes, they take turns. */
#ifndef IMPASTO_STROKE_H
#define IMPASTO_STROKE_H

#include "splat/splat.h"

#define LAYERS 7u
#define BUNCH_STROKES 64u
#define STROKE_BITS 20u /* number a model's strokes */

/* A stroke fades in and out over this much fineness, inside its range. */
#define STROKE_FADE 0.12f
/* The most, in layers, that a stroke comes before its own, or lingers after it. */
#define STROKE_EARLIEST 1.6f
#define STROKE_LATEST 1.15f

/* In model space. */
STRUCT(Stroke)
{
    vec3 centre;
    float spacing;
    float from; /* the range of fineness */
    float until;
    uint normal; /* normal_pack() */
    uint course; /* likewise: the way that it runs */

    Material material;
    uint dragged; /* a Material.colour from nearby */
    uint seed;    /* the lowest bit is set if it shows from both sides */
    uint room;    /* two halves: the shares of a brush's length and width that fit here */
    uint curve;   /* two halves: how the normal turns along it and across it, for each spacing */
    float bend;   /* and how its course does */
    float layer;
};
ASSERT_SIZE(Stroke, 64);

/* BUNCH_STROKES neighbours of one layer. */
STRUCT(Bunch)
{
    vec3 centre;
    float radius;  /* of their centres */
    float spacing; /* the greatest */
    float from;    /* all their ranges together */
    float until;
    uint spare;
};
ASSERT_SIZE(Bunch, 32);

#endif
