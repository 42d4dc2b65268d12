/* How far an instance has turned to fog or to dust, at one moment and in the user's coordinates. */
#pragma once

#include "scene/scene.h"

/* All zero while the instance is whole. */
typedef struct Transition {
    double cloak, dissolve;
    double haze;
    double seconds; /* by which its fog wavers */
    double aimed;   /* 1 if `into` is given, or else 0 */
    Point into;
    Point sweep; /* of unit length */
    Point spark;
} Transition;

extern const Key *const transition_keys[];

bool transition_is_given(const Statement *instance);

/* Whether it changes from frame to frame even if it has no keyframes. */
bool transition_wavers(const Statement *instance);

/* `around` is the placement that its groups and the turntable give it. */
bool transition_set(Transition *transition, const Scene *scene, const Statement *instance,
                    const Affine *around, double time, Error *err);
