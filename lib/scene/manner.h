/* The manner in which an instance is painted. */
#pragma once

#include "scene/scene.h"

typedef struct Manner {
    double looseness, ruffle, impasto;
    bool underlaid;
    Point underlay;
} Manner;

/* Sets `painted`, and each instance's brush. A `brush` line hides a built-in one of its name. */
bool manner_find_brushes(Scene *scene, Error *err);

/* The `brush` line that an instance uses, or its own if that is a built-in one. */
const Statement *manner_brush_line(const Scene *scene, const SceneInstance *instance);

Manner manner_of(const SceneInstance *instance, double time);

/* About how far strokes that are models stand out from an instance, in its own units. */
double manner_overhang(const Scene *scene, const SceneInstance *instance, double time);

/* About what share of the instance's colour differs between two times; zero only if none does. */
double manner_change(const SceneInstance *instance, double now, double before);
