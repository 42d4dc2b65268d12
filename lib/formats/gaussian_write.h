/* Splats as the standard PLY of 3D Gaussians, which web viewers show. */
#pragma once

#include "splat/points.h"

/* Each disc becomes a flat Gaussian of one colour. Positions are floats, as viewers need. */
bool gaussians_write(Output *out, const Points *points, const StreamHead *head, Error *err);
