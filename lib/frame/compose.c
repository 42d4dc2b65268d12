/* One picture as the host sees it, for the tools that have no device. */
#include "base/memory.h"
#include "frame/frame.h"

static vec3 mix3(vec3 a, vec3 b, float t)
{
    return add3(a, scale3(sub3(b, a), t));
}

static vec3 along_row(const uint32_t *row, uint32_t width, float place)
{
    const uint32_t left = (uint32_t)place;
    return mix3(rgb9e5_unpack(row[left]), rgb9e5_unpack(row[LESSER(left + 1, width - 1)]),
                place - (float)left);
}

static vec3 backdrop_at(const Picture *picture, const uint32_t *texels, uint32_t x, uint32_t y)
{
    const ImageSize size = picture->backdrop;
    const size_t pitch = plane_pitch(size.width);
    const float across = backdrop_place(x, picture->header.width, size.width);
    const float down = backdrop_place(y, picture->header.height, size.height);
    const uint32_t top = (uint32_t)down;
    return mix3(along_row(texels + top * pitch, size.width, across),
                along_row(texels + LESSER(top + 1, size.height - 1) * pitch, size.width, across),
                down - (float)top);
}

static vec3 seen_at(const Picture *picture, const uint8_t *bytes, uint32_t x, uint32_t y)
{
    const size_t i = (size_t)y * plane_pitch(picture->header.width) + x;
    const void *colours = bytes + picture->offsets[PLANE_COLOUR];
    if (picture->header.pass != PASS_BEAUTY)
        return ((const vec3 *)colours)[i];
    const void *texels = bytes + picture->offsets[PLANE_BACKDROP];
    const float alpha = share_unpack(bytes[picture->offsets[PLANE_ALPHA] + i]);
    return add3(rgb9e5_unpack(((const uint32_t *)colours)[i]),
                scale3(backdrop_at(picture, texels, x, y), 1 - alpha));
}

bool picture_compose(Image *image, const Picture *picture, const void *bytes, Error *err)
{
    const ImageSize size = picture_size(picture);
    if (!image_create(image, size, "a picture", err))
        return false;
#pragma omp parallel for
    for (uint32_t y = 0; y < size.height; y++)
        for (uint32_t x = 0; x < size.width; x++) {
            const vec3 seen = seen_at(picture, bytes, x, y);
            image->pixels[(size_t)y * size.width + x] = (Pixel){seen.x, seen.y, seen.z, 1};
        }
    return true;
}
