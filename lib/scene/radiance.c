#include "scene/radiance.h"

#include "base/memory.h"
#include "frame/planes.h"
#include "image/exr.h"

_Static_assert(IMAGE_BAND % (IMAGE_SIDE_LIMIT / RADIANCE_SIDE) == 0, "a band holds whole texels");

static vec3 light_of(Pixel pixel)
{
    return scale3(vec3(confine(pixel.red, 0, RGB9E5_TOP), confine(pixel.green, 0, RGB9E5_TOP),
                       confine(pixel.blue, 0, RGB9E5_TOP)),
                  pixel.alpha);
}

/* Over the part of a square that lies in the image. */
static vec3 mean_light(const Image *image, uint32_t left, uint32_t top, uint32_t side)
{
    const uint32_t right = LESSER(left + side, image->size.width),
                   bottom = LESSER(top + side, image->size.height);
    vec3 sum = {0};
    for (size_t y = top; y < bottom; y++)
        for (size_t x = left; x < right; x++)
            sum = add3(sum, light_of(image->pixels[y * image->size.width + x]));
    return scale3(sum, 1 / (float)((right - left) * (bottom - top)));
}

static bool take_band(void *context, const Image *band, uint32_t top, uint32_t height, Error *err)
{
    Radiance *radiance = context;
    uint32_t side = 1;
    while (GREATER(band->size.width, height) > side * RADIANCE_SIDE)
        side *= 2;
    const ImageSize size = {DIVIDE_UP(band->size.width, side), DIVIDE_UP(height, side)};
    if (top == 0)
        *radiance = (Radiance){size, memory_array(image_area(size), sizeof(uint32_t), err)};
    if (!radiance->texels)
        return false;
#pragma omp parallel for
    for (uint32_t y = 0; y < band->size.height; y += side) {
        uint32_t *row = radiance->texels + (size_t)((top + y) / side) * size.width;
        for (uint32_t x = 0; x < size.width; x++)
            row[x] = rgb9e5_pack(mean_light(band, x * side, y, side));
    }
    return true;
}

bool radiance_read(Radiance *radiance, Input *in, Error *err)
{
    return image_read_bands(&(ImageBands){take_band, radiance}, in, err);
}
