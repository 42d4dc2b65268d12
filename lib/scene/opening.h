/* Whatever shows another view, at one moment and in the user's coordinates. */
#pragma once

#include "scene/water.h"

enum { SCENE_OPENING_LIMIT = 64 };

typedef enum OpeningKind {
    OPENING_PORTAL,
    OPENING_ORB,
    OPENING_WATER,
    OPENING_SKINS,
    OPENING_KINDS
} OpeningKind;

/* In its own space, the square from -1 to 1 in x and y, facing +z. */
typedef struct Portal {
    Affine through; /* from this scene's coordinates to its world's; it keeps shapes */
} Portal;

/* In its own space, the unit ball. */
typedef struct Orb {
    double dive, mist;
} Orb;

/* Two are alike if their bytes are. */
struct Opening {
    uint32_t kind;  /* an OpeningKind */
    uint32_t world; /* that it shows */
    Affine place;   /* from its own space */
    double glow;    /* multiplies the light that a portal or an orb gives */
    Point radiance; /* which is this; see spill.h */
    union {
        Portal portal;
        Orb orb;
        Water water;
        uint32_t skin_rank; /* it is all the skins of that rank, and has no place */
    };
};

extern const Key *const portal_keys[], *const orb_keys[];
extern const Key opening_key_size, opening_key_exit, opening_key_turn;

/* Where a line opens on its world, and how it is turned there. */
Affine opening_exit(const Statement *line, double time);

/* Adds a `portal`, `orb` or `water` line to the scene's list of them. */
bool opening_add_line(Scene *scene, const Statement *line, Error *err);

/* `table` is the turntable's placement. Messages name `frame`. */
bool opening_set(Opening *opening, const Scene *scene, const SceneOpening *source,
                 const Affine *table, double time, int32_t frame, Error *err);

/* Of unit length, towards the side that a portal is seen from. */
Point opening_front(const Opening *portal);

/* How far it reaches along a direction. */
double opening_extent(const Opening *opening, Point direction);
