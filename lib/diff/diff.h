/* How far apart two frames are. Results are the same for any thread count. */
#pragma once

#include "image/image.h"
#include "splat/points.h"

/* At a tolerance of one, alike surfaces lie within a voxel, and alike colours within these shares
 * of the range from black to white, in sRGB; a model's palettes may be half as far off. Below one,
 * the allowances for sampling and for noise shrink too. */
#define DIFF_SURFACE_COLOUR 0.06f
#define DIFF_IMAGE_COLOUR 0.03f

/* Zeroed, it says that two frames are the same. */
typedef struct Difference {
    float distance;      /* in voxels, of the splat that is furthest from the other surface */
    float mean_distance; /* over the splats of both */
    float colour;        /* of the worst small region, from 0 to about 1 */
    vec3 distance_at, colour_at; /* about the first stream's origin; or a pixel's x and y */
} Difference;

/* Neither is empty, and they share an origin and a voxel. `heat` may be NULL; if not, it gets all
 * the splats of the first and the hot ones of the second, coloured by their difference. */
bool diff_surfaces(Difference *out, Points *heat, const Points *a, const Points *b, float voxel,
                   float tolerance, Error *err);

/* They have one size. `heat` may be NULL; if not, it has room for four bytes a pixel, and gets the
 * first picture, coloured by the difference. */
bool diff_images(Difference *out, uint32_t *heat, const Image *a, const Image *b, float tolerance,
                 Error *err);

/* An opaque colour as a Material or a PNG holds it: a dim `grey`, from 0 to 1, where there is no
 * difference; blue within the allowance; from yellow to red beyond it. */
uint32_t heat_colour(float grey, float difference, float allowance);

/* Whether such a colour is one from beyond the allowance. */
bool heat_is_hot(uint32_t colour);
