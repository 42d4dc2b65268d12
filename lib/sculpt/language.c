#include "sculpt/language.h"

#include "base/memory.h"
#include "sculpt/sculpt.h"

#define DEFAULT_GREY 0.6038273388553378 /* #cccccc in linear light */
#define LARGEST_GLOW 60000              /* a splat holds it as a half float */

const Key key_radius = {"radius", KEY_NUMBER, RANGE_POSITIVE, .required = true};
const Key key_size = {"size", KEY_SCALE, RANGE_POSITIVE, .required = true};
const Key key_height = {"height", KEY_NUMBER, RANGE_POSITIVE, .required = true};
const Key key_tube = {"tube", KEY_NUMBER, RANGE_POSITIVE, .required = true};
const Key key_from = {"from", KEY_VECTOR, .required = true};
const Key key_to = {"to", KEY_VECTOR, .required = true};
const Key key_top = {"top", KEY_NUMBER, RANGE_NOT_NEGATIVE, .fallback = 0};
const Key key_sides = {"sides",          KEY_NUMBER,   RANGE_BETWEEN, 3, SCULPT_POINTS_LIMIT,
                       .required = true, .whole = true};
const Key key_power = {"power", KEY_NUMBER, RANGE_BETWEEN, 1, 100, .fallback = 4};
const Key key_points = {"points", KEY_LIST, .required = true};
const Key key_radii = {"radius", KEY_LIST, RANGE_NOT_NEGATIVE, .required = true};

const Key key_blend = {"blend", KEY_NUMBER, RANGE_NOT_NEGATIVE, .fallback = 0};
const Key key_round = {"round", KEY_NUMBER, RANGE_NOT_NEGATIVE, .fallback = 0};
const Key key_hollow = {"hollow", KEY_NUMBER, RANGE_NOT_NEGATIVE, .fallback = 0};
const Key key_mirror = {.name = "mirror", .type = KEY_TEXT};
const Key key_around = {"around",           KEY_NUMBER,    RANGE_BETWEEN, 1,
                        SCULPT_EDITS_LIMIT, .fallback = 1, .whole = true};
const Key key_voxel = {"voxel", KEY_NUMBER, RANGE_POSITIVE, .required = true};

const Key key_edit_colour = {"color", KEY_COLOUR, .fallback = DEFAULT_GREY};
const Key key_edit_opacity = {"opacity", KEY_NUMBER, RANGE_BETWEEN, 0, 1, .fallback = 1};
const Key key_edit_gloss = {"gloss", KEY_NUMBER, RANGE_BETWEEN, 0, 1, .fallback = 0};
const Key key_edit_metal = {"metal", KEY_NUMBER, RANGE_BETWEEN, 0, 1, .fallback = 0};
const Key key_edit_glow = {"glow", KEY_NUMBER, RANGE_BETWEEN, 0, LARGEST_GLOW, .fallback = 0};
const Key key_edit_shade = {"shade", KEY_NUMBER, RANGE_BETWEEN, 0, 1, .fallback = 0};

static const Key *const edit_keys[] = {
    &key_at,        &key_edit_colour,  &key_blend,      &key_rotate,
    &key_scale,     &key_round,        &key_hollow,     &key_mirror,
    &key_around,    &key_in,           &key_edit_gloss, &key_edit_metal,
    &key_edit_glow, &key_edit_opacity, &key_edit_shade, NULL,
};

#define EDIT(shape, ...)                                                                \
    {                                                                                   \
        "add|subtract|paint|intersect", shape, .keys = { KEYS(__VA_ARGS__), edit_keys } \
    }

static const Form forms[] = {
    [SHAPE_SPHERE] = EDIT("sphere", &key_radius),
    [SHAPE_BOX] = EDIT("box", &key_size),
    [SHAPE_CYLINDER] = EDIT("cylinder", &key_radius, &key_height),
    [SHAPE_TORUS] = EDIT("torus", &key_radius, &key_tube),
    [SHAPE_CAPSULE] = EDIT("capsule", &key_from, &key_to, &key_radius),
    [SHAPE_CONE] = EDIT("cone", &key_radius, &key_top, &key_height),
    [SHAPE_PRISM] = EDIT("prism", &key_sides, &key_radius, &key_height),
    [SHAPE_PYRAMID] = EDIT("pyramid", &key_size),
    [SHAPE_ELLIPSOID] = EDIT("ellipsoid", &key_size),
    [SHAPE_SUPERELLIPSOID] = EDIT("superellipsoid", &key_size, &key_power),
    [SHAPE_EXTRUDE] = EDIT("extrude", &key_points, &key_height),
    [SHAPE_STROKE] = EDIT("stroke", &key_points, &key_radii),
    {"group", .name = NAME_DEFINED,
     .keys = {KEYS(&key_at, &key_rotate, &key_scale, &key_mirror, &key_around, &key_in)}},
    {"grid", .keys = {KEYS(&key_voxel)}},
};

/* Groups and the like may add half as many lines again as there are edits. */
const Language sculpt_language = {
    "sculpt",
    forms,
    COUNT_OF(forms),
    SCULPT_EDITS_LIMIT * 3 / 2,
    .foreign_words = "model|instance|ground|camera|sun|sky|lamp|spot",
    .foreign_advice = "it belongs in a scene, for splat-scene or splat-render -e",
};

Shape shape_of(const Statement *line)
{
    return line->form->kind ? (Shape)(line->form - forms) : SHAPE_NONE;
}
