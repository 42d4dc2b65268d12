/* Instances of membrane or amber, at one moment and in the user's coordinates. */
#pragma once

#include "scene/material.h"
#include "scene/opening.h"
#include "splat/box.h"

/* A skin's rank is 1 more than that of the deepest skin that it lies in, or else 1. */
enum { SCENE_SKIN_LIMIT = 65536, SKIN_RANKS = 3 };

/* Two are alike if their bytes are. */
typedef struct Skin {
    Affine place; /* from the cube from -1 to 1 that holds its model */
    double blur, refraction, murk, veins, glow;
    double beats; /* of its pulse so far; each skin starts at its own point of one */
    double turns; /* of amber's rays */
    uint32_t instance;
    uint16_t rank;
    uint16_t substance;
} Skin;

typedef struct Survey Survey;

extern const Key *const skin_keys[];

/* Once the instances are sorted: checks their keys, and counts the skins. */
bool skins_find(Scene *scene, Error *err);

/* Sets a stage's skins. It gains an opening for each rank of them, and a lamp for each amber. */
bool skins_set(Stage *stage, const Scene *scene, const Survey *survey, const Moment *moment,
               Error *err);

/* The box of a skin's model over all its frames, with some thickness even if that is flat. */
Box skin_box(const Scene *scene, const SceneInstance *instance);
