#include "soup/bitmap.h"

#include <stb/stb_image.h>

#include "base/memory.h"
#include "soup/shade.h"

enum { TAPS_LIMIT = 8 };

/* Colours are weighed by their alpha, so that what cannot be seen does not bleed into the rest.
 * A little more than it keeps a colour where there is no alpha at all. */
static inline void add_texel(float sum[4], const uint8_t texel[4], float weight, BitmapUse use)
{
    const float *values = use == BITMAP_DATA ? shade_tables.plain : shade_tables.linear;
    weight *= shade_tables.plain[texel[3]] + 0x1p-20f;
    UNROLL
    for (int i = 0; i < 3; i++)
        sum[i] += values[texel[i]] * weight;
    sum[3] += weight;
}

/* The weights added up to 1. */
static inline Pixel mean_of(const float sum[4])
{
    const float scale = 1 / sum[3];
    return (Pixel){sum[0] * scale, sum[1] * scale, sum[2] * scale, minf(sum[3], 1)};
}

static void settle_alpha(BitmapLevel *level, BitmapUse use)
{
    uint8_t(*texels)[4] = level->texels;
    const size_t count = (size_t)level->width * (size_t)level->height;
    for (size_t i = 0; use == BITMAP_MASK && i < count; i++)
        if (texels[i][3] != UINT8_MAX)
            return;
    for (size_t i = 0; use != BITMAP_SHEER && i < count; i++)
        texels[i][3] = use == BITMAP_MASK ? texels[i][1] : UINT8_MAX;
}

static void halve(const BitmapLevel *out, const BitmapLevel *in, BitmapUse use)
{
    uint8_t(*texel)[4] = out->texels;
    for (int32_t y = 0; y < out->height; y++) {
        const int32_t top = y * in->height / out->height;
        for (int32_t x = 0; x < out->width; x++, texel++) {
            const int32_t left = x * in->width / out->width;
            float sum[4] = {0};
            UNROLL
            for (int i = 0; i < 4; i++)
                add_texel(sum,
                          in->texels[LESSER(top + i / 2, in->height - 1) * in->width
                                     + LESSER(left + i % 2, in->width - 1)],
                          0.25f, use);
            for (int i = 0; i < 3; i++)
                (*texel)[i] = use == BITMAP_DATA ? (uint8_t)quantise(sum[i] / sum[3], 255)
                                                 : shade_byte(sum[i] / sum[3]);
            (*texel)[3] = (uint8_t)quantise(sum[3], 255);
        }
    }
}

static bool add_levels(Bitmap *bitmap, Error *err)
{
    for (BitmapLevel *last = bitmap->levels; last->width * last->height > 1; last++) {
        const int32_t width = DIVIDE_UP(last->width, 2), height = DIVIDE_UP(last->height, 2);
        last[1] =
            (BitmapLevel){width, height, memory_array((size_t)width * (size_t)height, 4, err)};
        if (!last[1].texels)
            return false;
        bitmap->level_count++;
        halve(last + 1, last, bitmap->use);
    }
    return true;
}

bool bitmap_recognise(Bytes file)
{
    return stbi_info_from_memory(file.data, (int)LESSER(file.size, INT_MAX), NULL, NULL, NULL);
}

bool bitmap_decode(Bitmap *bitmap, const char *mesh_name, Error *err)
{
    BitmapLevel *first = bitmap->levels;
    const int size = (int)LESSER(bitmap->file_size, INT_MAX);
    stbi_info_from_memory(bitmap->file, size, &first->width, &first->height, NULL);
    if (first->width > BITMAP_SIDE_LIMIT || first->height > BITMAP_SIDE_LIMIT)
        return fail(err, "%s: the texture %s passes the limit of %d pixels a side; shrink it",
                    mesh_name, bitmap->name, BITMAP_SIDE_LIMIT);
    first->texels = (uint8_t(*)[4])stbi_load_from_memory(bitmap->file, size, &first->width,
                                                         &first->height, NULL, 4);
    free(bitmap->file);
    bitmap->file = NULL;
    bitmap->level_count = 1;
    if (!first->texels || first->width < 1 || first->height < 1)
        return fail(err, "%s: the texture %s is damaged or cut short; save it again", mesh_name,
                    bitmap->name);
    settle_alpha(first, bitmap->use);
    return add_levels(bitmap, err);
}

Footprint bitmap_footprint(const Bitmap *bitmap, vec2 one, vec2 other)
{
    /* A voxel's circle is an ellipse of texels, whose squared axes are these eigenvalues. */
    const double width = bitmap->levels->width, height = bitmap->levels->height;
    const double xx = (one.x * one.x + other.x * other.x) * width * width;
    const double yy = (one.y * one.y + other.y * other.y) * height * height;
    const double xy = (one.x * one.y + other.x * other.y) * width * height;
    const double gap = sqrt((xx - yy) * (xx - yy) / 4 + xy * xy), mean = (xx + yy) / 2;
    const double major = sqrt(mean + gap), minor = sqrt(GREATER(mean - gap, 1));
    if (!(major > 1 && isfinite(major)))
        return (Footprint){.taps = 1};

    const int taps = (int)LESSER(major / minor + 0.5, TAPS_LIMIT);
    const double x = xx > yy ? mean + gap - yy : xy, y = xx > yy ? xy : mean + gap - xx;
    const double step = taps > 1 ? major / taps / sqrt(x * x + y * y) : 0;
    return (Footprint){clampf(log2f((float)(major / taps)), 0, (float)bitmap->level_count - 1),
                       taps, vec2((float)(x * step / width), (float)(y * step / height))};
}

/* The two texels on either side of a place along one axis. It returns the second one's share. */
static inline float straddle(int32_t texels[2], float place, int32_t size, Wrap wrap)
{
    if (!(place >= 0 && place <= 1)) {
        const float phase = place - 2 * floorf(place / 2);
        place = wrap == WRAP_REPEAT   ? place - floorf(place)
                : wrap == WRAP_MIRROR ? 1 - absf(phase - 1)
                                      : place;
        place = clampf(place, 0, 1);
    }
    const float past = place * (float)size + 0.5f;
    const int32_t next = (int32_t)past;
    texels[0] = next > 0 ? next - 1 : wrap == WRAP_REPEAT ? size - 1 : 0;
    texels[1] = next < size ? next : wrap == WRAP_REPEAT ? 0 : size - 1;
    return past - (float)next;
}

static inline void add_level(float sum[4], const Bitmap *bitmap, int index, Sampler sampler,
                             vec2 place, float weight)
{
    const BitmapLevel *level = &bitmap->levels[index];
    int32_t x[2], y[2];
    float across = straddle(x, place.x, level->width, sampler.wraps[0]);
    float down = straddle(y, 1 - place.y, level->height, sampler.wraps[1]);
    if (sampler.blocky && weight == 1 && index == 0) {
        across = across >= 0.5f;
        down = down >= 0.5f;
    }
    UNROLL
    for (int i = 0; i < 4; i++)
        add_texel(sum, level->texels[y[i / 2] * level->width + x[i % 2]],
                  weight * (i % 2 ? across : 1 - across) * (i / 2 ? down : 1 - down), bitmap->use);
}

Pixel bitmap_look(const Bitmap *bitmap, Sampler sampler, vec2 place, Footprint footprint)
{
    const int level = (int)footprint.level;
    const float coarser = footprint.level - (float)level, each = 1 / (float)footprint.taps;
    float sum[4] = {0};
    for (int tap = 0; tap < footprint.taps; tap++) {
        const float steps = (float)tap - (float)(footprint.taps - 1) / 2;
        const vec2 at = {place.x + footprint.step.x * steps, place.y + footprint.step.y * steps};
        add_level(sum, bitmap, level, sampler, at, each * (1 - coarser));
        if (coarser > 0)
            add_level(sum, bitmap, level + 1, sampler, at, each * coarser);
    }
    return mean_of(sum);
}

void bitmap_free(Bitmap *bitmap)
{
    stbi_image_free(bitmap->levels[0].texels);
    for (int i = 1; i < bitmap->level_count; i++)
        free(bitmap->levels[i].texels);
    free(bitmap->file);
    *bitmap = (Bitmap){0};
}
