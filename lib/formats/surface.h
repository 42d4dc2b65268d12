/* Making a surface of bare points: a normal and a radius for each, from its neighbours.
 *
 * An unfinished splat may have NORMAL_UNKNOWN for its normal. Its `shape` is an unfinished_shape().
 */
#pragma once

#include "base/report.h"
#include "splat/points.h"

#define NORMAL_UNKNOWN 0xffffffffu

/* The radius is in the user's units, or anything but a positive number if it is unknown. */
static inline uint32_t unfinished_shape(float radius, bool two_sided)
{
    return floatBitsToUint(radius > 0 ? radius : 0) | (uint32_t)!two_sided << 31;
}

/* What to do with the normals that are known, in the order of NORMALS_WORDS. */
typedef enum Normals { NORMALS_AUTO, NORMALS_KEEP, NORMALS_ESTIMATE } Normals;
#define NORMALS_WORDS "auto|keep|estimate"

/* Finishes each splat, and sets the head's voxel to their typical spacing unless it has one. The
 * head already has its bounds. The result is the same for any thread count. NORMALS_AUTO becomes
 * NORMALS_ESTIMATE if many of the known ones contradict the surface that the points lie on. */
bool surface_finish(Points *points, StreamHead *head, Normals *normals, Report *report, Error *err);
