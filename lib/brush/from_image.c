/* From a picture to a sheet. */
#include "base/memory.h"
#include "brush/daub.h"

/* A stroke's paint covers this many square spacings, if its rectangle need be no larger than the
 * second number for that. */
static const float PAINTED_AREA = 3.6f, LARGEST_AREA = 12;
static const float LONGEST = 8;          /* times the width */
static const float IMAGE_HEIGHT = 0.07f; /* of white, in half widths */

static float brightness(vec3 colour)
{
    return dot(colour, vec3(0.2126f, 0.7152f, 0.0722f));
}

/* Sizes the stroke, makes its tones average one, and packs it. */
static bool finish(Brush *brush, Daub *daubs, float aspect, Error *err)
{
    float cover = 0, tone = 0;
    for (const Daub *d = daubs; d < daubs + DAUBS; d++) {
        cover += d->cover;
        tone += d->tone * d->cover;
    }
    if (cover < 1)
        return brush_refuse_blank(err);
    for (Daub *d = daubs; d < daubs + DAUBS; d++)
        d->tone *= cover / tone;

    const float ratio = clampf(aspect, 1 / LONGEST, LONGEST);
    const float width = sqrtf(minf(PAINTED_AREA * DAUBS / cover, LARGEST_AREA) / (4 * ratio));
    brush->hand = (Hand){ratio * width, width,         .wander = 0.25f,
                         .broken = 1,   .gloss = 0.4f, .rounding = 0.35f};
    return brush_pack(brush, daubs, 1, err);
}

/* As the eye sees it, from 0 to 1. A PFM may hold anything. */
static float level_of(Pixel pixel)
{
    return sqrtf(clampf(brightness(vec3(pixel.red, pixel.green, pixel.blue)), 0, 1));
}

/* How a picture is read. */
typedef struct Reading {
    bool has_alpha;
    bool dark_on_light;
} Reading;

static Reading reading_of(const Image *image)
{
    const ImageSize size = image->size;
    Reading reading = {0};
    double border = 0;
    for (size_t i = 0; i < image_area(size); i++)
        reading.has_alpha |= image->pixels[i].alpha < 1;
    for (size_t x = 0; x < size.width; x++)
        border += level_of(image->pixels[x]) + level_of(image->pixels[image_area(size) - 1 - x]);
    reading.dark_on_light = !reading.has_alpha && border > size.width;
    return reading;
}

/* Cover and height, blended between the four pixels about a place. */
static vec2 paint_at(const Image *image, Reading reading, float x, float y)
{
    const ImageSize size = image->size;
    const vec2 place =
        vec2(maxf(x * (float)size.width - 0.5f, 0), maxf(y * (float)size.height - 0.5f, 0));
    const vec2 part = vec2(place.x - floorf(place.x), place.y - floorf(place.y));
    vec2 sum = {0, 0};
    for (uint32_t corner = 0; corner < 4; corner++) {
        const size_t row = LESSER((uint32_t)place.y + corner / 2, size.height - 1);
        const Pixel pixel =
            image
                ->pixels[row * size.width + LESSER((uint32_t)place.x + corner % 2, size.width - 1)];
        const float height = reading.dark_on_light ? 1 - level_of(pixel) : level_of(pixel);
        const float cover = reading.has_alpha ? pixel.alpha : minf(3 * height, 1);
        const float weight =
            (corner % 2 ? part.x : 1 - part.x) * (corner / 2 ? part.y : 1 - part.y);
        sum = vec2(sum.x + weight * cover, sum.y + weight * cover * height);
    }
    return sum;
}

static Daub daub_of_image(const Image *image, Reading reading, uint32_t x, uint32_t y)
{
    const uint32_t along = LESSER(DIVIDE_UP(image->size.width, SHEET_LENGTH), 8);
    const uint32_t across = LESSER(DIVIDE_UP(image->size.height, SHEET_WIDTH), 8);
    Daub daub = {0};
    for (uint32_t j = 0; j < across; j++) {
        for (uint32_t i = 0; i < along; i++) {
            const vec2 paint = paint_at(
                image, reading, ((float)x + ((float)i + 0.5f) / (float)along) / SHEET_LENGTH,
                ((float)y + ((float)j + 0.5f) / (float)across) / SHEET_WIDTH);
            daub.cover += paint.x / (float)(along * across);
            daub.height += paint.y / (float)(along * across);
        }
    }
    return (Daub){daub.cover, IMAGE_HEIGHT * daub.height, 0.7f + 0.3f * daub.height,
                  1 - daub.height};
}

bool brush_from_image(Brush *brush, const Image *image, Error *err)
{
    Daub *daubs = memory_array(DAUBS, sizeof *daubs, err);
    if (!daubs)
        return false;
    const Reading reading = reading_of(image);
#pragma omp parallel for schedule(static)
    for (uint32_t i = 0; i < DAUBS; i++)
        daubs[i] = daub_of_image(image, reading, i % SHEET_LENGTH, i / SHEET_LENGTH);
    const bool ok = finish(brush, daubs, (float)image->size.width / (float)image->size.height, err);
    free(daubs);
    return ok;
}
