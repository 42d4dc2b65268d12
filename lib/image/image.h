/* Pictures in files: PNG and PFM. In memory the top row is always first, with no gap after it. */
#pragma once

#include "stream/input.h"
#include "stream/output.h"

enum { IMAGE_SIDE_LIMIT = 65536, IMAGE_PIXEL_LIMIT = 1 << 28 };

typedef struct ImageSize {
    uint32_t width, height;
} ImageSize;

/* Linear light, not multiplied by alpha. */
typedef struct Pixel {
    float red, green, blue, alpha;
} Pixel;

typedef struct Image {
    ImageSize size;
    Pixel *pixels;
} Image;

static inline size_t image_area(ImageSize size)
{
    return (size_t)size.width * size.height;
}

/* A pixel is four bytes: sRGB red, green and blue, then straight alpha, which is left out of the
 * file unless `with_alpha`. */
bool image_write_png(Output *out, const void *pixels, ImageSize size, bool with_alpha, Error *err);

/* A pixel is `stride` floats, of which the first three are red, green and blue. */
bool image_write_pfm(Output *out, const float *pixels, ImageSize size, size_t stride, Error *err);

/* Whether an input that starts with these bytes, four or more, is a PNG or a PFM. */
bool image_recognise(Bytes start);

/* Replaces `image` with the input's next picture, and takes no byte beyond it. A PNG is taken to
 * be sRGB. A PFM's numbers come as they are, finite or not. */
bool image_read(Image *image, Input *in, Error *err);

/* Replaces `image` with one whose pixels are not initialised. `name` is for the message if the
 * size is past the limits. */
bool image_create(Image *image, ImageSize size, const char *name, Error *err);

/* Safe on a zeroed Image. */
void image_free(Image *image);
