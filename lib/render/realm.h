/* One of a film's worlds, with all that its views share. Private to this folder. */
#pragma once

#include "effects/effect.h"
#include "render/crevices.h"
#include "render/painter.h"
#include "scene/journey.h"

/* How a picture differs from the one before it. */
typedef struct Change {
    bool still;
    bool weighed; /* light or colour changed, and history deserves less trust */
    float trust;  /* in the history of the light */
} Change;

/* The caller sets `world` as that asks, and zeroes the rest. */
typedef struct Realm {
    World world;
    Lights lights;
    Lights bare_lights; /* as if it had no skins, for the views within those */
    Painter painter;
    Crevices crevices;
    Shore shores[SCENE_OPENING_LIMIT];
    Journey journey;
    Stage stages[WHENS];

    /* For this picture. */
    uint32_t outlooks;      /* that show it */
    uint32_t bare_outlooks; /* those of them that leave out skins */
    bool placed;            /* on the device, since it is shown or its sun is */
    View lit_for;           /* the view that its shadow maps are fitted to */
    Change change;
    Trail *trails; /* one for each changing instance */
    GpuBuffer trail_buffer;
} Realm;

/* Sets one of its stages. `moment` is that of the outermost scene, here and below. */
bool realm_stage(Realm *realm, When when, const Moment *moment, Error *err);

/* Brings its instances on the device up to a moment. No view will be larger than `size`. */
bool realm_place(Realm *realm, const Moment *moment, ImageSize size, Error *err);

/* Sets `change` and the trails, once the stages NOW and BEFORE are set. */
bool realm_compare(Realm *realm, const Moment moments[WHENS], Error *err);

/* Records whatever brings its lights up to one of its stages. `worlds` has those of all realms. */
bool realm_light(Realm *realm, Rasteriser *rasteriser, const World *const *worlds, When when,
                 bool sky_only, Error *err);

void realm_free(Realm *realm);
