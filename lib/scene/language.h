/* The lines and keys of a scene, as impasto-scene(5) gives them. */
#pragma once

#include "text/text.h"

enum { SCENE_LINE_LIMIT = 1100000, SCENE_INSTANCE_LIMIT = 1000000, SCENE_SUN_LIMIT = 8 };

typedef enum LineKind {
    LINE_INSTANCE, /* first, since most lines are */
    LINE_MODEL,
    LINE_GROUP,
    LINE_GROUND,
    LINE_CAMERA,
    LINE_SUN,
    LINE_SKY,
    LINE_KINDS, /* also what a built-in line, such as `frames`, is */
} LineKind;

extern const Language scene_language;

LineKind line_kind(const Statement *line);

extern const Key key_file, key_color, key_intensity;
extern const Key key_tint, key_opacity, key_unlit, key_frame;
extern const Key key_look, key_up, key_fov, key_aperture, key_focus, key_shutter, key_start;
extern const Key key_from, key_size, key_ground, key_bounce;
