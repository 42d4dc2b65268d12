/* Strokes and outlines as trees of pieces. Private to this folder. */
#pragma once

#include "sculpt/pose.h"

typedef struct Knot {
    Point at;
    double radius;
} Knot;

/* Adds to the pose, for that edit, straight pieces from each knot to the next. One knot alone is a
 * ball. Returns through `posed` where they are. */
bool chain_add(PosedEdit *posed, Pose *pose, const Knot *knots, size_t count, Error *err);

/* The same for a spline through the knots, which it may overwrite. */
bool chain_stroke(PosedEdit *posed, Pose *pose, Knot *knots, size_t count, Error *err);

typedef struct Outline {
    Point *corners; /* in XZ, either way round; they are overwritten */
    size_t count;
    double round;      /* how far to move the edges inwards; it is lessened if there is no room */
    double half_width; /* a result: about half of the outline's mean width */
} Outline;

/* The same for a closed outline. One that crosses itself, or has no area, is an error. */
bool chain_outline(PosedEdit *posed, Pose *pose, Outline *outline, Error *err);
