/* A scene at one moment, in the user's coordinates: what its keys, groups and defaults come to. */
#pragma once

#include "scene/air.h"
#include "scene/crystal.h"
#include "scene/lamp.h"
#include "scene/opening.h"
#include "scene/skin.h"
#include "scene/transition.h"

struct Moment {
    const Shot *shot;
    int32_t frame; /* whose models are shown */
    double time;   /* in frames, for keys */
    double turn;   /* of the turntable, in degrees */
};

/* What the scene leaves to be worked out from its models, once for all frames. */
struct Survey {
    Point centre;   /* of everything, over the whole film; a turntable turns about it */
    double radius;  /* of a sphere there that holds it all */
    double extent;  /* likewise, but as tight as can be found; only for a world in an orb */
    double lowest;  /* the height of a ground that has none given */
    Point at, look; /* for a camera that has none given */
    bool is_site;   /* the scene is one scan of some ground */
};

struct Camera {
    Point at;
    Point right, up, forward; /* of unit length */
    double slope;             /* the tangent of half the vertical field */
    double aperture, focus, shutter;
};

typedef struct Light {
    Point direction; /* towards a sun */
    Point colour;    /* times intensity */
    double size;     /* across, in degrees */
    double door;     /* one more than the number of the portal that it comes through, or 0 */
} Light;

/* Whether it is another world's, and does shine through its portal. */
static inline bool light_is_borrowed(const Light *light)
{
    return light->door > 0 && point_length(light->colour) > 0;
}

typedef struct Sky {
    Point up;
    Point ahead;        /* where the middle of a panorama lies */
    Point above, below; /* radiance, or what multiplies a panorama's */
    double bounce;
    double studio; /* 1 if a backdrop hides it, as in the studio rig, or else 0 */
} Sky;

typedef enum GroundKind { GROUND_NONE, GROUND_SHADOWS, GROUND_MATTE } GroundKind;

typedef struct Ground {
    GroundKind kind;
    double height;
    Point colour;
} Ground;

/* Starts zeroed, and serves moment after moment. */
struct Stage {
    Camera camera;
    Sky sky;
    Ground ground;
    double turn; /* of the turntable, in degrees */
    Light *lights;
    size_t light_count, light_capacity;
    Lamp *lamps;
    size_t lamp_count, lamp_capacity;
    Air air;
    Opening *openings; /* with room for one more */
    size_t opening_count, opening_capacity;
    Skin *skins;
    size_t skin_count, skin_capacity;
    Ripple *ripples;
    size_t ripple_count, ripple_capacity;
};

typedef struct Pose {
    Affine place; /* from the floats of the model's stream */
    Point tint;
    double opacity;
    double unlit; /* 0 or 1 */
    double fuzz;  /* the width of the fog, in the model's units */
    Crystal crystal;
    Transition transition;
} Pose;

/* The moment `offset` frames from picture `number` of a shot. Pictures before the shot's start
 * are its lead-in: time stands still there, though a turntable turns. */
Moment stage_moment(const Scene *scene, const Shot *shot, int32_t number, double offset);

/* The same moment in one of the worlds, given that of the first. */
Moment stage_moment_in(const Scene *world, const Moment *moment);

bool stage_camera(Camera *camera, const Survey *survey, const Moment *moment, Error *err);

/* A camera carried by a map that keeps shapes. */
Camera stage_camera_through(const Camera *camera, const Affine *map);

/* Of the scene's list of them. */
bool stage_opening(Opening *opening, const Scene *scene, const Survey *survey, size_t index,
                   const Moment *moment, Error *err);

bool stage_set(Stage *stage, const Scene *scene, const Survey *survey, const Moment *moment,
               Error *err);

bool stage_pose(Pose *pose, const Scene *scene, const Survey *survey, const SceneInstance *instance,
                const Moment *moment, Error *err);

/* Whether two stages are the same in all but their cameras. */
bool stage_equals(const Stage *a, const Stage *b);

/* Sets every frame's stage and the first one's poses, to find faults before any work is done. */
bool stage_rehearse(const Scene *scene, const Survey *survey, Error *err);

void stage_free(Stage *stage);
