/* How one instance is painted. Shared by C and GLSL. */
#ifndef IMPASTO_LOOK_H
#define IMPASTO_LOOK_H

#include "brush/sheet.h"
#include "paint/stroke.h"

#ifdef VULKAN
BUFFER_ALIGNED(Strokes, Stroke, 16);
BUFFER_ALIGNED(Bunches, Bunch, 16);
BUFFER8(Reliefs, Relief);
#endif

STRUCT(Look)
{
    ADDRESS(Strokes) strokes;
    ADDRESS(Bunches) bunches;
    ADDRESS(Words) covers;
    ADDRESS(Reliefs) reliefs;
    Hand hand;
    uint sheet_mask;
    uint first_bunch; /* those that can show; none if it is tight */
    uint end_bunch;
    float fineness;
    float spacing;  /* of the strokes that are usual at that fineness, in the model */
    float presence; /* falls from 1 to 0 as strokes become as fine as splats */
    float ruffle;
    float impasto;
    vec3 underlay;
    float underlaid; /* 0 or 1 */
    vec3 centre;     /* of a sphere about the model */
    float radius;
};
ASSERT_SIZE(Look, 128);

#ifdef VULKAN
BUFFER_ALIGNED(Looks, Look, 16);
#endif

#endif
