/* Reading pictures. */
#ifndef TEXTURE_GLSL
#define TEXTURE_GLSL

#include "light/texture.h"

vec2 texture_size(Texture texture)
{
    return vec2(ivec2(texture.width, texture.height));
}

/* The texel that holds a place given in texels. Rows go round, if they are a panorama's. */
vec3 texture_texel(Texture texture, vec2 place, bool round)
{
    const vec2 size = texture_size(texture);
    place.x -= round ? size.x * floor(place.x / size.x) : 0.0;
    const ivec2 texel = clamp(ivec2(place), ivec2(0), ivec2(size) - 1);
    return rgb9e5_unpack(texture.texels.at[texel.y * int(texture.width) + texel.x]);
}

/* Between the four texels that are nearest a unit direction. */
vec3 panorama_radiance(Texture texture, vec3 direction)
{
    const vec2 place = panorama_place(direction) * texture_size(texture) - 0.5;
    const vec2 first = floor(place) + 0.5, t = fract(place);
    return mix(mix(texture_texel(texture, first, true),
                   texture_texel(texture, first + vec2(1.0, 0.0), true), t.x),
               mix(texture_texel(texture, first + vec2(0.0, 1.0), true),
                   texture_texel(texture, first + 1.0, true), t.x),
               t.y);
}

#endif
