/* What the shapes share in becoming cores. Private to this folder.
 *
 * A core takes as much of the placement's scale into its own sizes as it can, so that distances
 * stay true. What it cannot take is left in the edit's matrix, where it shortens them. */
#pragma once

#include "sculpt/language.h"
#include "sculpt/pose.h"
#include "sculpt/stretch.h"

/* One edit being fitted. */
typedef struct Fitter {
    PosedEdit *posed;
    Edit *edit;
    Pose *pose;
    double frame, round;
    Affine map;     /* from the line's space to the world; after fit_absorb(), from the core's */
    double stretch; /* as in Fit */
    Error *err;
} Fitter;

double fit_number(const Fitter *f, const Key *key);
Point fit_half_size(const Fitter *f);

bool lengths_agree(double a, double b);
Point column_lengths(const Affine *map);
Point singular_values(const Affine *map);

/* Takes a scale along each axis out of the map, and returns what the core's lengths must be
 * multiplied by. */
Point fit_absorb(Fitter *f, Point scale);
Point fit_absorb_all(Fitter *f);
double fit_absorb_evenly(Fitter *f);

/* `thinnest` is as in PosedEdit. */
void fit_set_core(Fitter *f, uint core, Point size, double round, double thinnest);

/* The shapes that may need pieces. */
bool fit_capsule(Fitter *f);
bool fit_stroke(Fitter *f);
bool fit_cone(Fitter *f);
bool fit_prism(Fitter *f);
bool fit_extrude(Fitter *f);
