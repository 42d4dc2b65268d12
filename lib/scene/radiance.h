/* An image that gives light, a panorama or a cookie, at four bytes a pixel. */
#pragma once

#include "image/image.h"

/* A larger image is halved, as it is read, until its sides are no longer than this. */
enum { RADIANCE_SIDE = 8192 };

typedef struct Radiance {
    ImageSize size;
    uint32_t *texels; /* in rows from the top; see rgb9e5_pack() */
} Radiance;

/* Reads an EXR, a PNG or a PFM into a zeroed Radiance. What is transparent, negative or not a
 * number gives no light. Free `texels` even after a failure. */
bool radiance_read(Radiance *radiance, Input *in, Error *err);
