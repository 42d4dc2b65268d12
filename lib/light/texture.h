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
#ifdef VULKAN
vec2 panorama_place(vec3 direction)
{
    const float level = length(direction.xz) + 1e-12;
    return 0.5
           + vec2(atan(direction.x, level > 1e-9 ? direction.z : 1.0) / (2.0 * PI),
                  atan(direction.y, level) / PI);
}

/* The texel that holds a place given in texels. Rows go round, if they are a panorama's. */
vec3 texture_texel(Texture texture, vec2 place, bool round)
{
    const vec2 size = vec2(ivec2(texture.width, texture.height));
    place.x -= round ? size.x * floor(place.x / size.x) : 0.0;
    const ivec2 texel = clamp(ivec2(place), ivec2(0), ivec2(size) - 1);
    return rgb9e5_unpack(texture.texels.at[texel.y * int(texture.width) + texel.x]);
}
#endif

#endif
