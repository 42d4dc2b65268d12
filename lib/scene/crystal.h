/* The cells of an instance of crystal, and the spheres that reveal and erode them. */
#pragma once

#include "scene/scene.h"

enum { CRYSTAL_CELL_LIMIT = 10000 }; /* along a model */

/* In cells, along the model's axes. A radius that is not given leaves every cell there. */
typedef struct Sweep {
    Point centre;
    double reveal, erode;
} Sweep;

/* All zero for any other material. */
typedef struct Crystal {
    Point density;      /* cells in a unit of the model, along each of its axes */
    Sweep now, earlier; /* by the time that a cell takes to form and cool */
} Crystal;

extern const Key *const crystal_keys[];

/* Whether the line gives either radius. */
bool crystal_is_swept(const Statement *line);

/* `time` is in frames, and `frame` is for messages. */
bool crystal_set(Crystal *crystal, const Scene *scene, const SceneInstance *instance, double time,
                 int32_t frame, Error *err);
