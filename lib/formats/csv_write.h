/* Splats as CSV, for awk and spreadsheets: a header, then a row for each splat. */
#pragma once

#include "splat/points.h"

/* The columns of a PLY, then the sides and the voxel; all with enough digits to be read back
 * exactly. */
bool csv_write(Output *out, const Points *points, const StreamHead *head, Error *err);
