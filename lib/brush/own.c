/* Brushes that users bring: a picture, or a model. */
#include <float.h>

#include "base/memory.h"
#include "brush/daub.h"
#include "splat/cut.h"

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
    float cover = 0;
    vec3 tone = {0, 0, 0};
    for (const Daub *d = daubs; d < daubs + DAUBS; d++) {
        cover += d->cover;
        tone = add3(tone, scale3(d->tone, d->cover));
    }
    if (cover < 1)
        return fail(err, "this brush is blank; give one that has some paint");
    const float floor = 0.05f; /* keeps a channel that is nearly black from swinging wildly */
    const vec3 mean = add3(scale3(tone, 1 / cover), vec3(floor, floor, floor));
    for (Daub *d = daubs; d < daubs + DAUBS; d++)
        d->tone = vec3((d->tone.x + floor) / mean.x, (d->tone.y + floor) / mean.y,
                       (d->tone.z + floor) / mean.z);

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
    const float tone = 0.7f + 0.3f * daub.height;
    return (Daub){daub.cover, IMAGE_HEIGHT * daub.height, {tone, tone, tone}, 1 - daub.height};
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

/* A model's sides from the longest to the shortest; of equals, X comes first and Y last. */
static Axes sides_by_length(vec3 size)
{
    vec3 sides[3] = {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}};
    for (int step = 0; step < 3; step++) {
        vec3 *pair = &sides[step % 2];
        if (dot(pair[1], size) > 1.05f * dot(pair[0], size)) {
            const vec3 longer = pair[1];
            pair[1] = pair[0];
            pair[0] = longer;
        }
    }
    return (Axes){sides[0], sides[1], sides[2]};
}

static vec3 seen_along(Axes axes, vec3 v)
{
    return vec3(dot(axes.x, v), dot(axes.y, v), dot(axes.z, v));
}

/* Raises the daubs under a disc. `half` is half the length and width of the sheet, whose middle is
 * the origin. */
static void press(Daub *daubs, vec3 centre, vec3 normal, float radius, vec3 colour, vec2 half)
{
    const vec2 step = vec2(2 * half.x / SHEET_LENGTH, 2 * half.y / SHEET_WIDTH);
    const vec2 place =
        vec2((centre.x + half.x) / step.x - 0.5f, (centre.y + half.y) / step.y - 0.5f);
    const vec2 reach = vec2(maxf(radius / step.x, 0.75f), maxf(radius / step.y, 0.75f));
    const float steep = 1 / copysignf(maxf(absf(normal.z), 0.5f), normal.z);
    for (int y = (int)clampf(ceilf(place.y - reach.y), 0, SHEET_WIDTH);
         y <= (int)clampf(place.y + reach.y, -1, SHEET_WIDTH - 1); y++) {
        for (int x = (int)clampf(ceilf(place.x - reach.x), 0, SHEET_LENGTH);
             x <= (int)clampf(place.x + reach.x, -1, SHEET_LENGTH - 1); x++) {
            const vec2 d = vec2((float)x - place.x, (float)y - place.y);
            const float miss = d.x * d.x / (reach.x * reach.x) + d.y * d.y / (reach.y * reach.y);
            const float height =
                (centre.z - (d.x * step.x * normal.x + d.y * step.y * normal.y) * steep) / half.y;
            Daub *daub = &daubs[y * (int)SHEET_LENGTH + x];
            if (miss <= 1 && (daub->cover == 0 || height > daub->height))
                *daub = (Daub){1, height, colour, 0};
        }
    }
}

bool brush_from_model(Brush *brush, const Model *model, float voxel, Error *err)
{
    const vec3 size = sub3(model->outline.max, model->outline.min);
    const vec3 middle = add3(model->outline.min, scale3(size, 0.5f));
    const Axes axes = sides_by_length(size);
    const vec2 half = vec2(0.52f * dot(axes.x, size) + voxel, 0.52f * dot(axes.y, size) + voxel);
    const int level = (int)log2f(clampf(half.x / (SHEET_LENGTH * voxel), 1, FLT_MAX));

    Points points = {0};
    Daub *daubs = memory_zeroed(DAUBS, sizeof *daubs, err);
    if (daubs && cut_model(&points, model, level, err)) {
        for (const Splat *s = points.splats; s < points.splats + points.count; s++)
            press(daubs, seen_along(axes, sub3(s->position, middle)),
                  seen_along(axes, normal_unpack(s->normal)), shape_radius(s->shape) * voxel,
                  material_colour(s->material), half);
        finish(brush, daubs, half.x / half.y, err);
    }
    points_free(&points);
    free(daubs);
    return !err->failed;
}
