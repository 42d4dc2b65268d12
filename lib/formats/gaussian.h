/* Gaussian splats (Kerbl et al., 2023), and the discs that stand for them. */
#pragma once

#include "formats/ply.h"

/* The spherical harmonic of degree zero: a colour is a half, plus this times its coefficient. */
#define GAUSSIAN_HARMONIC 0.28209479f

/* In standard deviations. A disc of this radius hides as much as the Gaussian does. */
#define GAUSSIAN_RADIUS 1.41421356f

/* A rotation: w, then x, y and z. Its length is of no account. */
typedef struct Quaternion {
    float w;
    vec3 v;
} Quaternion;

/* Whether these points are Gaussians, in the standard layout or SuperSplat's compressed one. */
bool gaussians_recognise(const PlyElement *points);

/* Reads the rest of a PLY whose header has been taken. */
bool gaussians_read(Cloud *cloud, Ply *ply, PlyElement *points, Error *err);
