/* Splats as CSV, for awk and spreadsheets: a header, then the columns that a PLY has. */
#pragma once

#include "splat/points.h"

/* Each number has enough digits to be read back exactly. */
bool csv_write(Output *out, const Points *points, const StreamHead *head, Error *err);
