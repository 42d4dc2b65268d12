/* Pictures on the device. Shared by C and GLSL. */
#ifndef IMPASTO_TEXTURE_H
#define IMPASTO_TEXTURE_H

#include "frame/planes.h"

STRUCT(Texture)
{
    ADDRESS(Words) texels; /* in rows from the top; see rgb9e5_pack() */
    uint width;
    uint height;
};

/* Where a unit direction lies in a panorama, from 0 to 1 each way. Its middle is +z, its right is
 * towards +x, and its bottom is +y: the axes of a view. */
SHARED vec2 panorama_place(vec3 direction)
{
    const float level = sqrtf(direction.x * direction.x + direction.z * direction.z) + 1e-12f;
    return vec2(0.5f + atan2f(direction.x, level > 1e-9f ? direction.z : 1.0f) / (2.0f * PI),
                0.5f + atan2f(direction.y, level) / PI);
}

#endif
