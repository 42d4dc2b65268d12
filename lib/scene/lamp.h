/* Lamps and spots at one moment, in the user's coordinates. */
#pragma once

#include "scene/scene.h"

typedef struct Lamp {
    Point at;
    Point right, up, forward; /* of unit length; a spot shines forward */
    Point colour;             /* times intensity */
    double radius;
    double angle;  /* from a spot's axis to its edge, in radians; zero for a lamp */
    double soft;   /* the share of that angle over which it fades */
    double cookie; /* the asset, or SCENE_NO_ASSET */
    double mapped; /* 1 if models cast its shadows, or 0 if occluders do */
    double halo, reach;

    /* The instance that it is the light of, and takes its colour from; or 0. The last instance is
     * 1, since a bake hides the first ones. */
    double amber;
} Lamp;

/* From a `lamp` or `spot` line. Messages name `frame`. */
bool lamp_set(Lamp *lamp, const Scene *scene, const Statement *line, double time, int32_t frame,
              Error *err);

/* How far the light has changed, as a share of all of it. Places are measured against `scale`. */
double lamps_change(const Lamp *now, const Lamp *before, size_t count, double scale);
