#include "light/panorama.h"

#include "base/memory.h"
#include "light/globe_light.h"

enum { WIDEST_LEVEL = 1024, NARROWEST_LEVEL = 64 };
enum { AIM_WORDS = AIM_NORMALS * AIM_NORMALS * AIM_SIDE * AIM_SIDE };

const Radiance *panorama_image(const Scene *scene)
{
    const uint32_t asset = scene->sky ? scene_asset(scene, scene->sky) : SCENE_NO_ASSET;
    return asset == SCENE_NO_ASSET ? NULL : &scene->store->assets[asset].radiance;
}

static Axes axes_of(const Sky *sky)
{
    const vec3 right = normalize(point_narrow(point_cross(sky->ahead, sky->up))),
               down = scale3(point_narrow(sky->up), -1);
    return (Axes){right, down, cross(right, down)};
}

static ImageSize level_size(uint32_t level)
{
    const uint32_t width = GREATER((uint32_t)WIDEST_LEVEL >> level, NARROWEST_LEVEL);
    return (ImageSize){width, width / 2};
}

static void hide_half(Globe *globe, vec3 hidden)
{
#pragma omp parallel for
    for (uint32_t y = 0; y < globe->size.height; y++)
        for (uint32_t x = 0; x < globe->size.width; x++)
            if (dot(globe_direction(globe->size, (float)x + 0.5f, (float)y + 0.5f), hidden) > 0)
                globe->texels[(size_t)y * globe->size.width + x] = vec3(0, 0, 0);
}

/* Halves `globe` as it goes, and leaves the last level in `matte`. */
static bool fill_levels(uint32_t *words, Panorama *panorama, Globe *globe, Error *err)
{
    uint32_t *level_words = words + AIM_WORDS;
    globe_pack(level_words, globe);
    for (uint32_t level = 1; level < PANORAMA_LEVELS; level++) {
        level_words += image_area(globe->size);
        if (level_size(level).width < globe->size.width) {
            const Globe wider = *globe;
            const bool halved = globe_halve(globe, &wider, err);
            free(wider.texels);
            if (!halved)
                return false;
        }
        if (globe->size.width == AIM_GLOBE_WIDTH)
            globe_aim(words, globe);
        free(panorama->matte.texels);
        if (!globe_blur(&panorama->matte, globe, exp2f((float)level + 1 - PANORAMA_LEVELS), err))
            return false;
        globe_pack(level_words, &panorama->matte);
    }
    return true;
}

static bool prepare(Panorama *panorama, const World *world, Error *err)
{
    PanoramaLight *light = &panorama->light;
    size_t bytes = AIM_WORDS * sizeof(uint32_t);
    for (uint32_t level = 0; level < PANORAMA_LEVELS; level++) {
        const ImageSize size = level_size(level);
        light->levels[level] = (Texture){bytes, size.width, size.height};
        bytes += image_area(size) * sizeof(uint32_t);
    }
    if (!gpu_reserve(&panorama->buffer, world->gpu, bytes, GPU_LOCAL, "the sky", err))
        return false;
    light->aims = panorama->buffer.address;
    for (uint32_t level = 0; level < PANORAMA_LEVELS; level++)
        light->levels[level].texels += panorama->buffer.address;

    Globe globe = {0};
    uint32_t *words = memory_array(bytes, 1, err);
    if (words && globe_from(&globe, panorama_image(world->scene), level_size(0), err)) {
        if (length(panorama->hidden) > 0)
            hide_half(&globe, panorama->hidden);
        size_t *count = &panorama->own_sun_count;
        for (*count = 0;
             *count < PANORAMA_SUNS && globe_take_sun(&panorama->own_suns[*count], &globe);)
            ++*count;
        if (fill_levels(words, panorama, &globe, err))
            gpu_write(world->gpu, &panorama->buffer, 0, words, bytes);
    }
    free(globe.texels);
    free(words);
    return !err->failed;
}

/* The world's down, in the panorama; rounded, so that it holds still as the sky turns about it. */
static vec3 own_down(Axes axes)
{
    const vec3 down = scale3(axes_project(axes, vec3(0, -1, 0)), 1024);
    return normalize(vec3(roundf(down.x) + 0, roundf(down.y) + 0, roundf(down.z) + 0));
}

bool panorama_set(Panorama *panorama, Stage *stage, const World *world, Error *err)
{
    const Axes axes = axes_of(&stage->sky);
    const vec3 gain = point_narrow(stage->sky.above), down = own_down(axes);
    const vec3 hidden = stage->ground.kind == GROUND_MATTE ? down : vec3(0, 0, 0);
    if (!panorama->matte.texels || !SAME_BYTES(&hidden, &panorama->hidden, 1)) {
        panorama->hidden = hidden;
        if (!prepare(panorama, world, err))
            return false;
    }
    panorama->light.axes = axes;
    panorama->light.gain = gain;

    memcpy(panorama->suns, stage->lights, stage->light_count * sizeof(Light));
    stage->lights = panorama->suns;
    for (const Light *own = panorama->own_suns; own < panorama->own_suns + panorama->own_sun_count;
         own++)
        stage->lights[stage->light_count++] =
            (Light){point_from(axes_apply(axes, point_narrow(own->direction))),
                    point_from(mul3(gain, point_narrow(own->colour))), .size = own->size};
    stage->sky.up = (Point){0, 1, 0};
    stage->sky.above = point_from(mul3(gain, globe_at(&panorama->matte, scale3(down, -1))));
    stage->sky.below = point_from(mul3(gain, globe_at(&panorama->matte, down)));
    return true;
}

static bool send_backdrop(GpuBuffer *backdrop, Gpu *gpu, const Radiance *image, ImageSize size,
                          Error *err)
{
    const size_t bytes = image_area(size) * sizeof(uint32_t);
    if (!gpu_reserve(backdrop, gpu, bytes, GPU_LOCAL, "the sky", err))
        return false;
    if (SAME_BYTES(&size, &image->size, 1)) {
        gpu_write(gpu, backdrop, 0, image->texels, bytes);
        return true;
    }
    Globe globe = {0};
    uint32_t *words = memory_array(bytes, 1, err);
    if (words && globe_from(&globe, image, size, err)) {
        globe_pack(words, &globe);
        gpu_write(gpu, backdrop, 0, words, bytes);
    }
    free(globe.texels);
    free(words);
    return !err->failed;
}

bool panorama_view(PanoramaView *out, Panorama *panorama, const Sky *sky, const World *world,
                   double detail, Error *err)
{
    const Radiance *image = panorama_image(world->scene);
    ImageSize size = image->size;
    int halvings = 0;
    for (; halvings < PANORAMA_HALVINGS && 4 * M_PI / size.width < detail; halvings++)
        size = (ImageSize){DIVIDE_UP(size.width, 2), DIVIDE_UP(size.height, 2)};
    GpuBuffer *backdrop = &panorama->backdrops[halvings];
    if (backdrop->size == 0 && !send_backdrop(backdrop, world->gpu, image, size, err))
        return false;
    *out = (PanoramaView){
        {backdrop->address, size.width, size.height}, axes_of(sky), point_narrow(sky->above)};
    return true;
}

void panorama_free(Panorama *panorama)
{
    free(panorama->matte.texels);
    *panorama = (Panorama){0};
}
