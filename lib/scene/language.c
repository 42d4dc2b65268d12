#include "scene/language.h"

#include "stream/frames.h"

const Key key_file = {"file", KEY_PATH, .required = true};
const Key key_color = {"color", KEY_COLOUR, .fallback = 1};
const Key key_intensity = {"intensity", KEY_NUMBER, RANGE_NOT_NEGATIVE, .fallback = 1};

const Key key_tint = {"tint", KEY_COLOUR, .fallback = 1};
const Key key_opacity = {"opacity", KEY_NUMBER, RANGE_BETWEEN, 0, 1, .fallback = 1};
const Key key_unlit = {"unlit", KEY_NUMBER, RANGE_BETWEEN, 0, 1, .whole = true};
const Key key_frame = {"frame", KEY_NUMBER, RANGE_BETWEEN, -FRAME_LIMIT, .max = FRAME_LIMIT};

const Key key_look = {.name = "look", .type = KEY_VECTOR};
const Key key_up = {.name = "up", .type = KEY_VECTOR};
const Key key_fov = {"fov", KEY_NUMBER, RANGE_BETWEEN, 0.01, 170, .fallback = 30};
const Key key_aperture = {"aperture", KEY_NUMBER, .range = RANGE_NOT_NEGATIVE};
const Key key_focus = {"focus", KEY_NUMBER, .range = RANGE_POSITIVE};
const Key key_shutter = {"shutter", KEY_NUMBER, RANGE_BETWEEN, 0, .max = 4};
const Key key_start = {"start", KEY_NUMBER, RANGE_BETWEEN, 0, FRAME_LIMIT, .whole = true};

const Key key_from = {.name = "from", .type = KEY_VECTOR};
const Key key_size = {"size", KEY_NUMBER, RANGE_BETWEEN, 0, 90, .fallback = 0.5};
const Key key_ground = {.name = "ground", .type = KEY_COLOUR};
const Key key_bounce = {"bounce", KEY_NUMBER, RANGE_BETWEEN, 0, .max = 1};

static const Key *const placed[] = {&key_at, &key_rotate, &key_scale, &key_in, NULL};
static const Key *const shining[] = {&key_color, &key_intensity, &key_in, NULL};

static const Form forms[LINE_KINDS] = {
    [LINE_INSTANCE] = {"instance", .name = NAME_FREE,
                       .keys = {placed, KEYS(&key_tint, &key_opacity, &key_unlit, &key_frame)}},
    [LINE_MODEL] = {"model", .name = NAME_DEFINED, .keys = {KEYS(&key_file)}},
    [LINE_GROUP] = {"group", .name = NAME_DEFINED, .keys = {placed}},
    [LINE_GROUND] = {"ground", .keys = {KEYS(&key_at, &key_color, &key_in)}},
    [LINE_CAMERA] = {"camera", .keys = {KEYS(&key_at, &key_look, &key_up, &key_fov, &key_aperture,
                                             &key_focus, &key_shutter, &key_start, &key_in)}},
    [LINE_SUN] = {"sun", .keys = {shining, KEYS(&key_from, &key_size)}},
    [LINE_SKY] = {"sky", .keys = {shining, KEYS(&key_ground, &key_bounce)}},
};

const Language scene_language = {"scene", forms, LINE_KINDS, SCENE_LINE_LIMIT};

LineKind line_kind(const Statement *line)
{
    LineKind kind = 0;
    while (kind < LINE_KINDS && line->form != &forms[kind])
        kind++;
    return kind;
}
