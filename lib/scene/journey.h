/* Which world a scene's camera is in at each frame, as it passes through portals. Its keys stay in
 * its own scene's coordinates, as if each world lay behind the portal that shows it. */
#pragma once

#include "scene/stage.h"

enum { STAY_AT_HOME = -1 };

/* The frames from `frame` on, until the next stay's. */
typedef struct Stay {
    int32_t frame;
    int32_t from; /* the stay that the camera came from, or STAY_AT_HOME */
    uint32_t world;
    Affine map;       /* from the camera's coordinates to that world's */
    Affine gate;      /* and to the space of the portal that it came by */
    Opening way_back; /* that portal from the other side */
} Stay;

/* Starts zeroed. */
typedef struct Journey {
    Stay *stays; /* each shot begins with one at home */
    size_t count, capacity;
} Journey;

/* `surveys` has one for each of the scene's worlds. */
bool journey_plan(Journey *journey, const Scene *scene, const Survey *surveys, Error *err);

const Stay *journey_stay(const Journey *journey, int32_t frame);
