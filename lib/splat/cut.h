/* Any kind of splat stream (points, clusters or model) as plain splats. */
#pragma once

#include "splat/model.h"
#include "splat/points.h"

/* Replaces what `points` holds with the current frame at one level of detail: the coarsest
 * clusters whose level is at most `lod`. Points have only level 0, and any other is an error. */
bool cut_read(Points *points, StreamReader *reader, int lod, Error *err);

/* The same, from a model that is in memory. */
bool cut_model(Points *points, const Model *model, int lod, Error *err);
