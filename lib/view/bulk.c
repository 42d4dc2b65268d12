/* Voxels that are far from the surface take their colour and distance from those near it. */
#include "view/bulk.h"

#include "base/affine.h"
#include "base/memory.h"
#include "view/volume.h"

enum { MOST_VOXELS = 1 << 21, MARGIN = 3, FARTHEST = 127, UNREACHED = 240 };

/* A step along an axis counts for so little that no way by steps seems longer than it is. */
static const uint32_t STEP = (uint32_t)(BULK_STEPS / 1.74f);
static const uint32_t FAR_STEPS = (uint32_t)(BULK_STEPS * VOLUME_BAND);

/* Returns the finest level whose voxels are few enough. */
static uint32_t lay_out(Bulk *bulk, const Outline *outline, float voxel)
{
    const Point extent = point_from(sub3(outline->max, outline->min));
    for (uint32_t level = 0;; level++, voxel *= 2) {
        const Point size = {ceil(extent.x / voxel) + 2 * MARGIN,
                            ceil(extent.y / voxel) + 2 * MARGIN,
                            ceil(extent.z / voxel) + 2 * MARGIN};
        if (size.x * size.y * size.z > MOST_VOXELS)
            continue;
        const float margin = (MARGIN - 0.5f) * voxel;
        *bulk = (Bulk){.first = sub3(outline->min, vec3(margin, margin, margin)),
                       .voxel = voxel,
                       .size = point_narrow(size)};
        return level;
    }
}

static uint32_t word_of(uint32_t colour, uint32_t steps)
{
    return (colour & 0xffffffu) | steps << 24;
}

/* The distances have no signs yet. Those that were measured stay. */
static void take_from(uint32_t *word, uint32_t neighbour)
{
    const uint32_t steps = neighbour >> 24, further = LESSER(steps + STEP, FARTHEST);
    if (steps != UNREACHED && *word >> 24 > GREATER(further, FAR_STEPS))
        *word = word_of(neighbour, GREATER(further, FAR_STEPS));
}

/* There and back along each line of an axis. */
static void spread(uint32_t *words, const Volume *volume, int axis)
{
    const size_t stride = volume->strides[axis], length = stride * (size_t)volume->size[axis];
    for (uint32_t *slab = words; slab < words + volume->count; slab += length) {
        for (size_t i = stride; i < length; i++)
            take_from(&slab[i], slab[i - stride]);
        for (size_t i = length - stride; i-- > 0;)
            take_from(&slab[i], slab[i + stride]);
    }
}

static void fill(uint32_t *words, const Volume *volume)
{
    for (size_t i = 0; i < volume->count; i++) {
        const Sample *s = &volume->samples[i];
        words[i] = word_of(
            s->colour, sample_is_far(s) ? UNREACHED : (uint32_t)(BULK_STEPS * s->distance + 0.5f));
    }
    for (int axis = 0; axis < 3; axis++)
        spread(words, volume, axis);
    for (size_t i = 0; i < volume->count; i++) {
        const uint32_t steps = LESSER(words[i] >> 24, FARTHEST);
        words[i] = word_of(words[i],
                           volume->samples[i].within ? BULK_SURFACE - steps : BULK_SURFACE + steps);
    }
}

static bool send(Bulk *bulk, GpuBuffer *buffer, Gpu *gpu, const Volume *volume, Error *err)
{
    uint32_t *words = memory_array(volume->count, sizeof *words, err);
    const size_t bytes = volume->count * sizeof *words;
    const bool ok = words && gpu_reserve(buffer, gpu, bytes, GPU_LOCAL, "a crystal's inside", err);
    if (ok) {
        fill(words, volume);
        gpu_write(gpu, buffer, 0, words, bytes);
        bulk->words = buffer->address;
    }
    free(words);
    return ok;
}

bool bulk_send(Bulk *bulk, GpuBuffer *buffer, Gpu *gpu, const Model *model, float voxel, Error *err)
{
    Cover cover;
    Volume volume = {0};
    const bool ok = cover_make(&cover, model, lay_out(bulk, &model->outline, voxel), voxel, err)
                    && volume_make(&volume, bulk->first, bulk->voxel, bulk->size, &cover, err)
                    && send(bulk, buffer, gpu, &volume, err);
    free(cover.splats);
    free(volume.samples);
    return ok;
}
