/* What each kind of opening does. It says what views it shows, and has a shader that joins them to
 * the view that it stands in; see shaders/effects/opening.glsl. */
#pragma once

#include "effects/shore.h"
#include "light/lights.h"

enum { EFFECT_SIDES = 2, EFFECT_BYTES = 1024 };

/* The moments that a sample deals with: its picture's, that of the picture before, and its own. */
typedef enum When { NOW, BEFORE, INSTANT, WHENS } When;

/* Only what lies on the side of the normal is drawn; everything, if that is zero. */
typedef struct Boundary {
    Point at, normal;
} Boundary;

/* A view of a world, in that world's coordinates. */
typedef struct Prospect {
    Camera camera;
    Boundary clip;
    double unit;  /* that world's, in those of the scene that shows it */
    double reach; /* its ground and its openings end this far from its centre, unless that is 0 */
    Affine door;  /* its square from -1 to 1 is where `clip` is seen to cut solids; or all zero */
} Prospect;

/* How one of an opening's views is to be drawn. */
typedef struct Framing {
    uint32_t world;
    float zoom;       /* its pixels along one of the outer view's; zero if it is not wanted */
    float margin;     /* how far past the opening its shader may look, in the picture's heights */
    bool starts;      /* the shader says where each pixel's ray starts */
    bool miniature;   /* all the world is in view, whichever way the camera goes */
    bool arriving;    /* the camera is about to be that of the world itself */
    uint32_t omitted; /* the flags of the skins that it leaves out; then no skin shades it */
} Framing;

/* An opening as a camera meets it, at one moment. */
typedef struct Encounter {
    const Opening *opening;
    const Camera *camera;
    const World *world; /* that both are in */
    bool diving;        /* this camera is the one that `dive` carries */

    /* The world that the opening names. */
    const Stage *inner_stage;
    const World *inner;
    const Lights *inner_lights;

    /* More of the world that both are in. */
    const Boundary *clip; /* of the camera's view */
    const Stage *stage;
    const Lights *lights;
    const Shore *shore; /* of this opening, if it is water */
    uint32_t omitted;   /* by the camera's view */
    size_t piece;       /* the one that is to be outlined */
} Encounter;

typedef struct Effect {
    const Shader *shader;
    const Shader *composer; /* for the pass that composes; NULL if `shader` does that too */
    uint32_t sides;         /* how many views it shows */
    bool clear; /* passes other than beauty show its first view, and not its own surface */

    /* Writes a map whose cube from -1 to 1 covers it, for this camera. False if it is not seen. */
    bool (*outline)(Affine *cube, const Encounter encounters[WHENS]);
    Framing (*framing)(const Encounter *encounter, uint32_t side);
    Prospect (*prospect)(const Encounter *encounter, uint32_t side);

    /* Writes up to EFFECT_BYTES for the shader, and returns how many. */
    size_t (*describe)(void *out, const Encounter encounters[WHENS]);
    /* What the shader needs to compose its light, by lighting.h. It may be NULL. */
    uint32_t (*features)(const Encounter *encounter);

    /* These are for one that is made of instances, and NULL for the others. It has many outlines;
     * and while it is drawn with the rest, its pixels are marked once they have their texels. */
    size_t (*pieces)(const Encounter *encounter);
    bool (*is_drawn)(const Encounter *encounter);

    /* Features of its own for all its passes but the first. It may be NULL. */
    uint32_t (*variant)(const Encounter *encounter);
} Effect;

extern const Effect effect_portal, effect_orb, effect_water, effect_skins;

/* That of the world that an encounter's opening names. */
Sea water_sea_within(const Encounter *encounter);

static inline const Effect *effect_of(const Opening *opening)
{
    static const Effect *const effects[OPENING_KINDS] = {
        [OPENING_PORTAL] = &effect_portal,
        [OPENING_ORB] = &effect_orb,
        [OPENING_WATER] = &effect_water,
        [OPENING_SKINS] = &effect_skins,
    };
    return effects[opening->kind];
}
