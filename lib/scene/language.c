#include "scene/language.h"

#include "scene/air.h"
#include "scene/crystal.h"
#include "scene/opening.h"
#include "scene/skin.h"
#include "scene/transition.h"
#include "stream/frames.h"

const Key scene_key_file = {"file", KEY_PATH, .required = true};
const Key scene_key_color = {"color", KEY_COLOUR, .fallback = 1};
const Key scene_key_intensity = {"intensity", KEY_NUMBER, RANGE_NOT_NEGATIVE, .fallback = 1};

const Key scene_key_tint = {"tint", KEY_COLOUR, .fallback = 1};
const Key scene_key_opacity = {"opacity", KEY_NUMBER, RANGE_BETWEEN, 0, 1, .fallback = 1};
const Key scene_key_unlit = {"unlit", KEY_NUMBER, RANGE_BETWEEN, 0, 1, .whole = true};
const Key scene_key_frame = {"frame", KEY_NUMBER, RANGE_BETWEEN, -FRAME_LIMIT, .max = FRAME_LIMIT};
const Key scene_key_fuzz = {"fuzz", KEY_NUMBER, .range = RANGE_NOT_NEGATIVE};

const Key scene_key_material = {"material", KEY_WORD, .choices = "plain|crystal|membrane|amber"};

const Key scene_key_looseness = {"looseness", KEY_NUMBER, RANGE_BETWEEN, 0, .max = 1};
const Key scene_key_brush = {.name = "brush", .type = KEY_TEXT};
const Key scene_key_ruffle = {"ruffle", KEY_NUMBER, RANGE_BETWEEN, 0, .max = 1};
const Key scene_key_impasto = {"impasto", KEY_NUMBER, RANGE_BETWEEN, 0, 1, .fallback = 0.4};
const Key scene_key_underlay = {.name = "underlay", .type = KEY_COLOUR};

const Key scene_key_look = {.name = "look", .type = KEY_VECTOR};
const Key scene_key_up = {.name = "up", .type = KEY_VECTOR};
const Key scene_key_fov = {"fov", KEY_NUMBER, RANGE_BETWEEN, 0.01, 170, .fallback = 30};
const Key scene_key_aperture = {"aperture", KEY_NUMBER, .range = RANGE_NOT_NEGATIVE};
const Key scene_key_focus = {"focus", KEY_NUMBER, .range = RANGE_POSITIVE};
const Key scene_key_shutter = {"shutter", KEY_NUMBER, RANGE_BETWEEN, 0, .max = 4};
const Key scene_key_start = {"start", KEY_NUMBER, RANGE_BETWEEN, 0, FRAME_LIMIT, .whole = true};

const Key scene_key_from = {.name = "from", .type = KEY_VECTOR};
const Key scene_key_size = {"size", KEY_NUMBER, RANGE_BETWEEN, 0, 90, .fallback = 0.5};
const Key scene_key_ground = {.name = "ground", .type = KEY_COLOUR};
const Key scene_key_bounce = {"bounce", KEY_NUMBER, RANGE_BETWEEN, 0, .max = 1};
const Key scene_key_panorama = {.name = "file", .type = KEY_PATH};

const Key scene_key_box = {"size", KEY_SCALE, RANGE_POSITIVE, .required = true};
const Key scene_key_spacing = {"spacing", KEY_NUMBER, RANGE_BETWEEN, 1e-12, .max = 1e12};

const Key scene_key_radius = {"radius", KEY_NUMBER, .range = RANGE_NOT_NEGATIVE};
const Key scene_key_cookie = {.name = "cookie", .type = KEY_PATH};
const Key scene_key_angle = {"angle", KEY_NUMBER, RANGE_BETWEEN, 0.1, 180, .fallback = 45};
const Key scene_key_soft = {"soft", KEY_NUMBER, RANGE_BETWEEN, 0, 1, .fallback = 0.2};
const Key scene_key_shadow = {"shadow", KEY_NUMBER, RANGE_BETWEEN, 0, 1, 1, .whole = true};
const Key scene_key_halo = {"halo", KEY_NUMBER, .range = RANGE_NOT_NEGATIVE};
const Key scene_key_reach = {"reach", KEY_NUMBER, .range = RANGE_POSITIVE};

static const Key *const placed[] = {&key_at, &key_rotate, &key_scale, &key_in, NULL};
static const Key *const shining[] = {&scene_key_color, &scene_key_intensity, &key_in, NULL};

static const Form forms[LINE_KINDS] = {
    [LINE_INSTANCE] = {"instance", .name = NAME_FREE,
                       .keys = {placed,
                                KEYS(&scene_key_tint, &scene_key_opacity, &scene_key_unlit,
                                     &scene_key_frame, &scene_key_fuzz, &scene_key_looseness,
                                     &scene_key_brush, &scene_key_ruffle, &scene_key_impasto,
                                     &scene_key_underlay, &scene_key_material),
                                crystal_keys, skin_keys, transition_keys}},
    [LINE_MODEL] = {"model", .name = NAME_DEFINED, .keys = {KEYS(&scene_key_file)}},
    [LINE_BRUSH] = {"brush", .name = NAME_DEFINED, .keys = {KEYS(&scene_key_file)}},
    [LINE_GROUP] = {"group", .name = NAME_DEFINED, .keys = {placed}},
    [LINE_GROUND] = {"ground", .keys = {KEYS(&key_at, &scene_key_color, &key_in)}},
    [LINE_CAMERA] = {"camera", .keys = {KEYS(&key_at, &scene_key_look, &scene_key_up,
                                             &scene_key_fov, &scene_key_aperture, &scene_key_focus,
                                             &scene_key_shutter, &scene_key_start, &key_in)}},
    [LINE_PROBES] = {"probes",
                     .keys = {KEYS(&key_at, &scene_key_box, &scene_key_spacing, &key_in)}},
    [LINE_SUN] = {"sun", .keys = {shining, KEYS(&scene_key_from, &scene_key_size)}},
    [LINE_SKY] = {"sky", .keys = {shining, KEYS(&scene_key_ground, &scene_key_bounce,
                                                &scene_key_panorama, &key_rotate)}},
    [LINE_LAMP] = {"lamp", .keys = {shining, KEYS(&key_at, &scene_key_look, &scene_key_radius,
                                                  &scene_key_cookie, &scene_key_shadow,
                                                  &scene_key_halo, &scene_key_reach)}},
    [LINE_SPOT] = {"spot",
                   .keys = {shining, KEYS(&key_at, &scene_key_look, &scene_key_radius,
                                          &scene_key_cookie, &scene_key_angle, &scene_key_soft,
                                          &scene_key_shadow, &scene_key_halo, &scene_key_reach)}},
    [LINE_FOG] = {"fog", .keys = {placed, fog_keys}},
    [LINE_OCCLUDER] = {"occluder", .keys = {placed, occluder_keys}},
    [LINE_WORLD] = {"world", .name = NAME_DEFINED, .keys = {KEYS(&scene_key_file)}},
    [LINE_PORTAL] = {"portal", .name = NAME_FREE, .keys = {placed, portal_keys}},
    [LINE_ORB] = {"orb", .name = NAME_FREE, .keys = {placed, orb_keys}},
    [LINE_WATER] = {"water", .keys = {placed, water_keys}},
    [LINE_RIPPLE] = {"ripple", .keys = {placed, ripple_keys}},
};

const Language scene_language = {
    "scene",
    forms,
    LINE_KINDS,
    SCENE_LINE_LIMIT,
    .foreign_words = "add|subtract|paint|intersect|grid",
    .foreign_advice = "it belongs in a sculpt, for sdf-eval",
};

LineKind line_kind(const Statement *line)
{
    LineKind kind = 0;
    while (kind < LINE_KINDS && line->form != &forms[kind])
        kind++;
    return kind;
}

double line_number_or(const Statement *line, const Key *key, double time, double otherwise)
{
    return text_has(line, key) ? text_number(line, key, time) : otherwise;
}

Point line_vector_or(const Statement *line, const Key *key, double time, Point otherwise)
{
    return text_has(line, key) ? text_vector(line, key, time) : otherwise;
}

double line_sum(const Statement *line, const Key *key, double from, double to, int keyed_steps)
{
    const int steps = text_is_keyed(line) ? keyed_steps : 1;
    const double step = (to - from) / steps;
    double sum = 0;
    for (int i = 0; i < steps; i++)
        sum += text_number(line, key, from + (i + 0.5) * step);
    return sum * step;
}

Affine line_placement(const Statement *line, double time)
{
    const Affine own = text_placement(line, time), groups = text_group_placement(line, time);
    return affine_compose(&groups, &own);
}

bool line_scale_is_possible(const Statement *line, const Affine *place, int32_t frame, Error *err)
{
    const double volume = fabs(affine_determinant(place));
    const double shortest = fmin(fmin(point_dot(place->x, place->x), point_dot(place->y, place->y)),
                                 point_dot(place->z, place->z));
    return (volume > 1e-36 && volume < 1e36 && shortest >= 1e-24)
           || text_fail(line, err,
                        "at frame %d the scale is zero, or past the limit of 1e12 either way",
                        frame);
}

bool line_shines(const Statement *line)
{
    const LineKind kind = line_kind(line);
    return kind == LINE_SKY || kind == LINE_LAMP || kind == LINE_SPOT;
}
