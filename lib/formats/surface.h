/* Making a surface of bare points: a normal and a radius for each, from its neighbours.
 *
 * An unfinished splat may have NORMAL_UNKNOWN for its normal. Its `shape` is the bits of a float:
 * its radius in the user's units, or anything but a positive number if that is unknown. */
#pragma once

#include "base/report.h"
#include "splat/points.h"

#define NORMAL_UNKNOWN 0xffffffffu

/* What to do with the normals that are known, in the order of NORMALS_WORDS. */
typedef enum Normals { NORMALS_AUTO, NORMALS_KEEP, NORMALS_ESTIMATE } Normals;
#define NORMALS_WORDS "auto|keep|estimate"

/* Finishes each splat, as two-sided, and sets the head's voxel to their typical spacing. The head
 * already has its bounds. The result is the same for any thread count. NORMALS_AUTO becomes
 * NORMALS_ESTIMATE if many of the known ones contradict the surface that the points lie on. */
bool surface_finish(Points *points, StreamHead *head, Normals *normals, Report *report, Error *err);
