/* The lines and keys of a scene, as impasto-scene(5) gives them. */
#pragma once

#include "text/text.h"

enum {
    SCENE_LINE_LIMIT = 1100000,
    SCENE_INSTANCE_LIMIT = 1000000,
    SCENE_SUN_LIMIT = 8,
    SCENE_LAMP_LIMIT = 1024
};

typedef enum LineKind {
    LINE_INSTANCE, /* first, since most lines are */
    LINE_MODEL,
    LINE_BRUSH,
    LINE_GROUP,
    LINE_GROUND,
    LINE_CAMERA,
    LINE_SUN,
    LINE_SKY,
    LINE_LAMP,
    LINE_SPOT,
    LINE_PROBES,
    LINE_FOG,
    LINE_OCCLUDER,
    LINE_WORLD,
    LINE_PORTAL,
    LINE_ORB,
    LINE_WATER,
    LINE_RIPPLE,
    LINE_KINDS, /* also what a built-in line, such as `frames`, is */
} LineKind;

extern const Language scene_language;

LineKind line_kind(const Statement *line);

/* Whether the line's file, if it names one, is an image that gives light. */
bool line_shines(const Statement *line);

/* A key's value, or another if the line does not give it. */
double line_number_or(const Statement *line, const Key *key, double time, double otherwise);
Point line_vector_or(const Statement *line, const Key *key, double time, Point otherwise);

/* The integral of a key between two times; by so many steps, if the line is keyed. */
double line_sum(const Statement *line, const Key *key, double from, double to, int keyed_steps);

/* Its own placement, within that of its groups. */
Affine line_placement(const Statement *line, double time);

/* Fails at the line unless a placement and its inverse both fit in floats. */
bool line_scale_is_possible(const Statement *line, const Affine *place, int32_t frame, Error *err);

extern const Key scene_key_file, scene_key_color, scene_key_intensity;
extern const Key scene_key_tint, scene_key_opacity, scene_key_unlit, scene_key_frame,
    scene_key_fuzz, scene_key_material;
extern const Key scene_key_looseness, scene_key_brush, scene_key_ruffle, scene_key_impasto,
    scene_key_underlay;
extern const Key scene_key_look, scene_key_up, scene_key_fov, scene_key_aperture, scene_key_focus,
    scene_key_shutter, scene_key_start;
extern const Key scene_key_box, scene_key_spacing;
extern const Key scene_key_from, scene_key_size, scene_key_ground, scene_key_bounce;
extern const Key scene_key_radius, scene_key_cookie, scene_key_angle, scene_key_soft,
    scene_key_panorama;
extern const Key scene_key_shadow, scene_key_halo, scene_key_reach;
