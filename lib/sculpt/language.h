/* The words and keys of impasto-sculpt(5). Private to this folder. */
#pragma once

#include "text/text.h"

typedef enum Shape {
    SHAPE_SPHERE,
    SHAPE_BOX,
    SHAPE_CYLINDER,
    SHAPE_TORUS,
    SHAPE_CAPSULE,
    SHAPE_CONE,
    SHAPE_PRISM,
    SHAPE_PYRAMID,
    SHAPE_ELLIPSOID,
    SHAPE_SUPERELLIPSOID,
    SHAPE_EXTRUDE,
    SHAPE_STROKE,
    SHAPE_NONE, /* the line is no edit */
} Shape;

extern const Language sculpt_language;

extern const Key key_radius, key_size, key_height, key_tube, key_from, key_to, key_top, key_sides,
    key_power, key_points, key_radii;
extern const Key key_blend, key_round, key_hollow, key_mirror, key_around, key_voxel;
extern const Key key_edit_colour, key_edit_opacity, key_edit_gloss, key_edit_metal, key_edit_glow,
    key_edit_shade;

Shape shape_of(const Statement *line);
