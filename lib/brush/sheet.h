/* The cloud of points that a stroke is. Shared by C and GLSL.
 *
 * A sheet is one stroke's points, in rows, at every level of detail. Along it u runs from -1, where
 * the brush lands, to 1; across it v runs from -1 to 1. */
#ifndef IMPASTO_SHEET_H
#define IMPASTO_SHEET_H

#include "base/shared.h"

#define SHEET_LENGTH 256u /* points at level 0; each next level has half as many each way */
#define SHEET_WIDTH 128u
#define SHEET_LEVELS 7u
#define SHEET_POINTS 0xaaa8u /* at all levels */

/* All that is needed of a point once its stroke has won a pixel. */
STRUCT(Relief)
{
    uint slope; /* two halves: the rise along u and along v, for each unit across */
    uint tone;  /* bytes: a factor on the colour, 128 for one; then the share dragged in */
};

/* How a brush is handled. Lengths are in spacings, the mean distance between strokes. */
STRUCT(Hand)
{
    float reach;    /* from a stroke's middle to its end */
    float width;    /* and to its side */
    float wander;   /* how far strokes turn and bend from their course, in radians */
    float crossing; /* the share of strokes that lie across the others */
    float rise;     /* the slope at which they leave the surface */
    float broken;   /* how much their colours differ */
    float gloss;    /* of the wet paint */
    float rounding; /* the share of the surface's curve that shades each stroke */
};

/* Where a level's points begin in its sheet. */
SHARED uint sheet_level_start(uint level)
{
    return SHEET_POINTS & ~(0xffffu >> 2u * level);
}

#endif
