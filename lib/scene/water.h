/* Water and ripples, at one moment and in the user's coordinates. */
#pragma once

#include "scene/scene.h"

enum { SCENE_RIPPLE_LIMIT = 256 };

/* The time of something that moves by itself. It repeats after a whole number of beats, so that
 * floats hold it in any frame and a turntable's loop has no seam. */
typedef struct Clock {
    double beats; /* in a lap */
    double lap;   /* from 0 to 1 */
    double pace;  /* beats in a frame */
} Clock;

/* In its own space, the square from -1 to 1 in x and z. It is level. */
typedef struct Water {
    Affine through; /* from this scene's coordinates to those of the world that it reflects */
    Point colour;
    Clock clock; /* a beat is the period of its longest waves; all zero if nothing stirs it */
    double waves, wavelength, shore;
    double rain, drop;
    double mirror, blur, clarity, glow;
} Water;

/* Rings that spread over level surfaces from a sphere. */
typedef struct Ripple {
    Point at;
    Clock clock; /* a ring leaves at each beat */
    double radius, reach, wavelength, strength;
} Ripple;

typedef struct Camera Camera;
typedef struct Survey Survey;
typedef struct Opening Opening;
typedef struct Stage Stage;
typedef struct Moment Moment;

extern const Key *const water_keys[], *const ripple_keys[];

/* Of the world that a `water` line reflects; NULL for its own. */
const char *water_world_name(const Statement *line);

/* Sets all but its waves and its murk. Its place is so far that of its line, in `groups`. */
void water_set(Opening *opening, const Statement *line, const Affine *groups, double time);

/* Adds a `ripple` line to the scene's list of them. */
bool ripple_add_line(Scene *scene, const Statement *line, Error *err);

/* Gives a stage, which has its air and openings, the waves and murk of its waters, and its ripples.
 * The survey and the film's `first` camera set their scale. `table` is the turntable's placement.
 */
bool water_stir(Stage *stage, const Scene *scene, const Survey *survey, const Camera *first,
                const Affine *table, const Moment *moment, Error *err);

/* Whether any of its waves, rain or ripples differ between two stages of a scene. */
bool water_moves(const Stage *a, const Stage *b);

/* Whether it is water, and wider than an orb shows of its world. */
bool water_is_sea(const Opening *opening, const Survey *survey);
