/* Cutting a face into triangles. */
#pragma once

#include "base/error.h"
#include "base/shared.h"

enum { POLYGON_LIMIT = 65536 };

/* Writes count - 2 triangles that cover a face of 3 to POLYGON_LIMIT corners, which are
 * indices of `positions`. The face may be concave or a little bent, and may
 * run in and out along one line to go round a hole. */
bool polygon_cut(uint32_t (*triangles)[3], const uint32_t *corners, uint32_t count,
                 const vec3 *positions, Error *err);
