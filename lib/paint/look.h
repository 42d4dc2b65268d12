/* How one instance is painted. Shared by C and GLSL. */
#ifndef IMPASTO_LOOK_H
#define IMPASTO_LOOK_H

#include "brush/sheet.h"
#include "brush/sprig.h"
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
    ADDRESS(Words) covers;    /* or a sprig's cells */
    ADDRESS(Reliefs) reliefs; /* or its flecks */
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
    ADDRESS(Longs) lattices;
    Sprig sprig;
};
ASSERT_SIZE(Look, 160);

/* How far a stroke's paint may lie from its centre, in spacings. */
SHARED float overhang_of(Look look)
{
    return (look.hand.rise > 0.0f ? 2.4f : 1.5f) * maxf(look.hand.reach, look.hand.width) + 0.5f
           + 1.15f * look.sprig.height;
}

#ifdef VULKAN
BUFFER_ALIGNED(Looks, Look, 16);
#endif

#endif
