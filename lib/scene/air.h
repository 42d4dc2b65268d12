/* What has no model but bears on light, at one moment and in the user's coordinates: fog, and the
 * capsules that cast shadows from lamps. */
#pragma once

#include "scene/scene.h"

enum { SCENE_FOG_LIMIT = 64, SCENE_OCCLUDER_LIMIT = 256, SCENE_HALO_LIMIT = 64 };

typedef enum FogShape { SHAPE_EVERYWHERE, SHAPE_BOX, SHAPE_SPHERE } FogShape;

typedef struct Fog {
    Affine place; /* from its own space, where a box or a sphere runs from -1 to 1 */
    Point half;   /* the line's units in one of that space's */
    Point colour;
    Point drift;
    double shape; /* a FogShape */
    double density, falloff, glow, forward;
    double noise, wisp;
} Fog;

typedef struct Occluder {
    Point from, to;
    double radius;
} Occluder;

/* Starts zeroed, and serves moment after moment. */
typedef struct Air {
    Fog *fogs;
    size_t fog_count, fog_capacity;
    Occluder *occluders;
    size_t occluder_count, occluder_capacity;
} Air;

extern const Key *const fog_keys[], *const occluder_keys[];

/* Adds a `fog` or `occluder` line to the scene's list of them. */
bool air_add_line(Scene *scene, const Statement *line, Error *err);

/* `table` is the turntable's placement. Messages name `frame`. */
bool air_set(Air *air, const Scene *scene, const Affine *table, double time, int32_t frame,
             Error *err);

/* How far a fog reaches along a direction; -INFINITY if it has no shape. */
double fog_extent(const Fog *fog, Point direction);

/* Gives one moment the fog of another, of the same scene. */
void air_hold_fog(Air *air, const Air *held);

bool air_equals(const Air *a, const Air *b);

void air_free(Air *air);
