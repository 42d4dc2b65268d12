#include "light/globe.h"

#include "base/memory.h"
#include "base/simd.h"
#include "light/texture.h"

/* A lobe is cut off at this many times its roughness, in radians, which keeps 96% of it. */
static const float LOBE_REACH = 10;

static bool create(Globe *out, ImageSize size, Error *err)
{
    *out = (Globe){size, memory_zeroed(image_area(size), sizeof(vec3), err)};
    return out->texels;
}

/* The old texels that a new one covers, along one axis. */
typedef struct Cover {
    uint32_t first, end;
    double low, high;
} Cover;

static Cover cover_of(uint32_t texel, uint32_t count, uint32_t old_count)
{
    const double low = (double)texel * old_count / count, high = (texel + 1.0) * old_count / count;
    return (Cover){(uint32_t)low, (uint32_t)ceil(high), low, high};
}

static float share_of(Cover cover, uint32_t old)
{
    return (float)((LESSER(old + 1.0, cover.high) - GREATER(old, cover.low))
                   / (cover.high - cover.low));
}

VECTORISED static void add_packed(vec3 *sums, const uint32_t *texels, size_t count, float share)
{
#pragma omp simd
    for (size_t x = 0; x < count; x++)
        sums[x] = add3(sums[x], scale3(rgb9e5_unpack(texels[x]), share));
}

bool globe_from(Globe *out, const Radiance *image, ImageSize size, Error *err)
{
    const size_t width = image->size.width;
    if (!create(out, size, err))
        return false;
#pragma omp parallel for
    for (uint32_t y = 0; y < size.height; y++) {
        vec3 sums[RADIANCE_SIDE], *row = out->texels + (size_t)y * size.width;
        memset(sums, 0, width * sizeof *sums);
        const Cover down = cover_of(y, size.height, image->size.height);
        for (uint32_t old = down.first; old < down.end; old++)
            add_packed(sums, image->texels + old * width, width, share_of(down, old));
        for (uint32_t x = 0; x < size.width; x++) {
            const Cover across = cover_of(x, size.width, image->size.width);
            for (uint32_t old = across.first; old < across.end; old++)
                row[x] = add3(row[x], scale3(sums[old], share_of(across, old)));
        }
    }
    return true;
}

bool globe_halve(Globe *out, const Globe *globe, Error *err)
{
    const ImageSize size = {globe->size.width / 2, globe->size.height / 2};
    if (!create(out, size, err))
        return false;
    for (uint32_t y = 0; y < globe->size.height; y++) {
        const float share = globe_texel_angle(globe->size, y) / globe_texel_angle(size, y / 2);
        const vec3 *from = globe->texels + (size_t)y * globe->size.width;
        vec3 *to = out->texels + (size_t)(y / 2) * size.width;
        for (size_t x = 0; x < size.width; x++)
            to[x] = add3(to[x], scale3(add3(from[2 * x], from[2 * x + 1]), share));
    }
    return true;
}

VECTORISED static void add_scaled(vec3 *sums, const vec3 *texels, size_t count, float weight)
{
    float *to = (float *)sums;
    const float *from = (const float *)texels;
#pragma omp simd
    for (size_t i = 0; i < 3 * count; i++)
        to[i] += weight * from[i];
}

/* Adds a row that is turned by some texels. */
static void add_turned(vec3 *sums, const vec3 *row, size_t width, size_t turn, float weight)
{
    add_scaled(sums, row + turn, width - turn, weight);
    add_scaled(sums + width - turn, row, turn, weight);
}

/* The lobe is the same all along a row, so each of its weights serves the whole row. */
static void blur_row(vec3 *sums, const Globe *globe, uint32_t y, float roughness)
{
    const ImageSize size = globe->size;
    const vec3 axis = globe_direction(size, 0.5f, (float)y + 0.5f);
    const float reach = minf(LOBE_REACH * roughness, PI / 2), square = roughness * roughness;
    const uint32_t rows = (uint32_t)(reach / PI * (float)size.height);
    float whole = 0;
    for (uint32_t from = GREATER(y, rows) - rows; from < LESSER(y + rows + 1, size.height);
         from++) {
        const vec3 *row = globe->texels + (size_t)from * size.width;
        const float angle = globe_texel_angle(size, from);
        for (uint32_t turn = 0; turn <= size.width / 2; turn++) {
            const vec3 apart =
                sub3(globe_direction(size, (float)turn + 0.5f, (float)from + 0.5f), axis);
            const float cosine = 1 - dot(apart, apart) / 2;
            if (cosine < cosf(reach))
                break;
            const float peak = square / (square + (1 - square) * dot(apart, apart) / 4);
            const float weight = peak * peak * maxf(cosine, 0) * angle;
            const bool paired = turn > 0 && 2 * turn < size.width;
            add_turned(sums, row, size.width, turn, weight);
            if (paired)
                add_turned(sums, row, size.width, size.width - turn, weight);
            whole += paired ? 2 * weight : weight;
        }
    }
    for (size_t x = 0; x < size.width; x++)
        sums[x] = scale3(sums[x], 1 / whole);
}

bool globe_blur(Globe *out, const Globe *globe, float roughness, Error *err)
{
    if (!create(out, globe->size, err))
        return false;
#pragma omp parallel for schedule(dynamic)
    for (uint32_t y = 0; y < globe->size.height; y++)
        blur_row(out->texels + (size_t)y * globe->size.width, globe, y, roughness);
    return true;
}

vec3 globe_direction(ImageSize size, float x, float y)
{
    const float turn = 2 * PI * (x / (float)size.width - 0.5f), down = PI * y / (float)size.height;
    return vec3(sinf(down) * sinf(turn), -cosf(down), sinf(down) * cosf(turn));
}

float globe_texel_angle(ImageSize size, uint32_t row)
{
    const float step = PI / (float)size.height;
    return 4 * PI / (float)size.width * sinf(step * ((float)row + 0.5f)) * sinf(step / 2);
}

vec3 globe_at(const Globe *globe, vec3 direction)
{
    const vec2 place = panorama_place(direction);
    const float width = (float)globe->size.width, height = (float)globe->size.height;
    return globe->texels[(size_t)clampf(place.y * height, 0, height - 1) * globe->size.width
                         + (size_t)clampf(place.x * width, 0, width - 1)];
}

void globe_pack(uint32_t *out, const Globe *globe)
{
#pragma omp parallel for
    for (size_t i = 0; i < image_area(globe->size); i++)
        out[i] = rgb9e5_pack(globe->texels[i]);
}
