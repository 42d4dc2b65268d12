/* Splats as a binary little-endian PLY, which ply_read() takes back with nothing lost but their
 * sidedness. */
#pragma once

#include "splat/points.h"

/* Positions are doubles where floats would round them. */
bool ply_write(Output *out, const Points *points, const StreamHead *head, Error *err);
