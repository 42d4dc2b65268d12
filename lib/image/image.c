#include "image/image.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "image/codecs.h"

static bool is_png(Bytes start)
{
    return start.size >= 4 && memcmp(start.data, "\x89PNG", 4) == 0;
}

static bool is_pfm(Bytes start)
{
    return start.size >= 3 && start.data[0] == 'P' && tolower(start.data[1]) == 'f'
           && isspace(start.data[2]);
}

bool image_recognise(Bytes start)
{
    return is_png(start) || is_pfm(start);
}

bool image_read(Image *image, Input *in, Error *err)
{
    Bytes start = {0};
    if (!input_peek(&start, in, 4, err))
        return false;
    if (!image_recognise(start))
        return fail(err, "%s: no picture starts at byte %" PRIu64 "; give a PNG or a PFM", in->name,
                    in->offset);
    return is_png(start) ? image_read_png(image, in, err) : image_read_pfm(image, in, err);
}

bool image_create(Image *image, ImageSize size, const char *name, Error *err)
{
    image_free(image);
    if (size.width > IMAGE_SIDE_LIMIT || size.height > IMAGE_SIDE_LIMIT
        || image_area(size) > IMAGE_PIXEL_LIMIT)
        return fail(err, "%s: %ux%u passes the limit of %d pixels a side and %d in all", name,
                    size.width, size.height, IMAGE_SIDE_LIMIT, IMAGE_PIXEL_LIMIT);
    *image = (Image){size, memory_array(image_area(size), sizeof(Pixel), err)};
    return image->pixels;
}

void image_free(Image *image)
{
    free(image->pixels);
    *image = (Image){0};
}
