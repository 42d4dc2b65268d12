/* OpenEXR. It stands apart from image.h because reading it loads a large library, which only the
 * programs that call image_read_any() are linked with. */
#pragma once

#include "image/image.h"

#define EXR_MAGIC "\x76\x2f\x31\x01"

typedef struct ExrPicture {
    ImageSize size;
    const Pixel *pixels; /* premultiplied */
    const float *depths;
    bool exact; /* colours as floats rather than halves */
} ExrPicture;

/* Writes the channels R, G, B, A and Z, as ZIP scan lines, on all threads. */
bool image_write_exr(Output *out, const ExrPicture *picture, Error *err);

/* image_recognise() and image_read(), but for EXR as well. An EXR gives its data window, at the
 * precision of halves; infinities become the largest half, and NaN zero. */
bool image_recognise_any(Bytes start);
bool image_read_any(Image *image, Input *in, Error *err);

/* Takes a picture's rows, from the top, in bands. All but the last are a multiple of IMAGE_BAND
 * high. `height` is the whole picture's. */
enum { IMAGE_BAND = 256 };
typedef struct ImageBands {
    bool (*take)(void *context, const Image *band, uint32_t top, uint32_t height, Error *err);
    void *context;
} ImageBands;

/* Reads as image_read_any() does, but never holds the whole of an EXR's pixels. */
bool image_read_bands(const ImageBands *bands, Input *in, Error *err);
