/* Light from all round, in rows of latitude. Directions are as panorama_place() has them. */
#pragma once

#include "base/shared.h"
#include "scene/radiance.h"

typedef struct Globe {
    ImageSize size;
    vec3 *texels;
} Globe;

/* Each of these makes a Globe whose texels the caller frees, even after a failure. */

/* A texel is the mean of what it covers of the image. */
bool globe_from(Globe *out, const Radiance *image, ImageSize size, Error *err);

/* Of half the width and height. */
bool globe_halve(Globe *out, const Globe *globe, Error *err);

/* What a surface of this roughness (GGX's alpha) reflects along its normal; at 1, that is also
 * what white matte scatters. */
bool globe_blur(Globe *out, const Globe *globe, float roughness, Error *err);

/* At a place in texels, whose centres are at the halves. */
vec3 globe_direction(ImageSize size, float x, float y);

/* The solid angle of each texel in a row. */
float globe_texel_angle(ImageSize size, uint32_t row);

/* The texel that holds a unit direction. */
vec3 globe_at(const Globe *globe, vec3 direction);

void globe_pack(uint32_t *out, const Globe *globe);
