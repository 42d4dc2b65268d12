/* The flight of a camera into an orb. The camera outside closes in until the glass fills its
 * picture, while the one within goes over to that world's own. */
#pragma once

#include "scene/stage.h"

/* The world in an orb is this much larger than the glass, and squeezed towards the rim to fit. So
 * the middle has a pixel for each of the picture's. */
#define ORB_BULGE 0.16
/* The share of that room that the world takes. */
#define ORB_FIT 0.98

/* From this part of a dive on, the picture is already the one that it ends on. So that has a
 * history. */
#define DIVE_OVER 0.94

/* The unit of the world in an orb, in those of the scene outside. */
static inline double dive_unit(const Opening *orb, const Survey *within)
{
    return point_length(orb->place.y) * ORB_FIT * (1 + ORB_BULGE) / within->extent;
}

/* The orb that is dived furthest into; NULL if none is. */
const Opening *dive_target(const Stage *stage);

/* The camera outside. */
Camera dive_outside(const Camera *camera, const Opening *orb);

/* The camera within, on its way from what the one outside sees to `own`. It swings about `centre`.
 */
Camera dive_within(const Camera *carried, const Camera *own, Point centre, double dive);

/* From 0 to 1 as the dive goes from `from` to `to`, starting and ending gently. */
double dive_stage(double dive, double from, double to);

/* How much the middle of the glass magnifies. */
double dive_swell(double dive);
