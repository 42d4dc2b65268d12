/* Voxels near the surface take a weighted mean of their distances from the planes of the splats
 * about them. The rest take their side, colour and distance from those. */
#include "view/bulk.h"

#include "base/memory.h"
#include "view/box.h"

enum { MOST_VOXELS = 1 << 21, MARGIN = 3, FARTHEST = 127 };

/* Splats reach so many voxels, which leaves no gap between those that are a voxel apart. */
static const float REACH = 1.9f;

/* A step along an axis counts for so little that no way by steps is longer than the straight one.
 */
static const int STEP = (int)(BULK_STEPS / 1.74f);

/* No line of voxels crosses a sheet without coming this near. */
static const int SHEET = (int)(0.7f * BULK_STEPS);

typedef struct Mould {
    Bulk *bulk;
    int size[3];
    size_t count;
    uint32_t *words;
    int64_t sheets; /* how many more of its splats show from both sides than from one */
    vec2 *sums;     /* of weighted distances, and of weights */
} Mould;

/* The finest level whose voxels are few enough. */
static uint32_t lay_out(Mould *mould, const Outline *outline, float voxel)
{
    const Point extent = point_from(sub3(outline->max, outline->min));
    for (uint32_t level = 0;; level++, voxel *= 2) {
        const Point size = {ceil(extent.x / voxel) + 2 * MARGIN,
                            ceil(extent.y / voxel) + 2 * MARGIN,
                            ceil(extent.z / voxel) + 2 * MARGIN};
        if (size.x * size.y * size.z > MOST_VOXELS)
            continue;
        const float margin = (MARGIN - 0.5f) * voxel;
        *mould->bulk = (Bulk){.first = sub3(outline->min, vec3(margin, margin, margin)),
                              .voxel = voxel,
                              .size = point_narrow(size)};
        memcpy(mould->size, (int[]){(int)size.x, (int)size.y, (int)size.z}, sizeof mould->size);
        mould->count = (size_t)(size.x * size.y * size.z);
        return level;
    }
}

static void add_splat(const Mould *mould, const Splat *splat)
{
    const vec3 at = scale3(sub3(splat->position, mould->bulk->first), 1 / mould->bulk->voxel);
    const vec3 normal = normal_unpack(splat->normal), reach = {REACH, REACH, REACH};
    const vec3 low = max3(sub3(at, reach), vec3(0, 0, 0));
    const vec3 high = min3(add3(at, reach), sub3(mould->bulk->size, vec3(1, 1, 1)));
    for (int z = (int)ceilf(low.z); (float)z <= high.z; z++)
        for (int y = (int)ceilf(low.y); (float)y <= high.y; y++)
            for (int x = (int)ceilf(low.x); (float)x <= high.x; x++) {
                const vec3 apart = sub3(vec3((float)x, (float)y, (float)z), at);
                const float near = maxf(1 - dot(apart, apart) / (REACH * REACH), 0);
                const float weight = near * near * near * near, above = dot(apart, normal);
                const int i = (z * mould->size[1] + y) * mould->size[0] + x;
                vec2 *sum = &mould->sums[i];
                mould->words[i] = 3 * weight > sum->y ? splat->material.colour : mould->words[i];
                sum->x += weight * (splat->shape & SPLAT_TWO_SIDED ? absf(above) : above);
                sum->y += weight;
            }
}

/* The clusters that together cover the model at a level. */
static void add_level(Mould *mould, const Model *model, const Node *nodes, uint32_t level)
{
    Splat splats[CLUSTER_SPLATS];
    for (uint32_t i = 0; i < model->outline.clusters; i++) {
        const Node node = nodes[i];
        const bool coarse = node.level > level && node.child_count > 0;
        const uint32_t first = coarse ? node.first_child : 0;
        for (uint32_t own = first; own < (coarse ? first + node.child_count : i == 0); own++) {
            if (nodes[own].level > level && nodes[own].child_count > 0)
                continue;
            model_decode(splats, model, own);
            for (uint32_t j = 0; j < nodes[own].splat_count; j++) {
                add_splat(mould, &splats[j]);
                mould->sheets += splats[j].shape & SPLAT_TWO_SIDED ? 1 : -1;
            }
        }
    }
}

static uint32_t with_distance(uint32_t word, int steps)
{
    return (word & 0xffffffu) | (uint32_t)(BULK_SURFACE + steps) << 24;
}

/* The word of a voxel that no splat reached is zero until it takes one. */
static void take_from(const Mould *mould, size_t voxel, size_t neighbour)
{
    const uint32_t own = mould->words[voxel], other = mould->words[neighbour];
    const int steps = (int)(other >> 24) - BULK_SURFACE;
    const int further = LESSER(abs(steps) + STEP, FARTHEST);
    if (other != 0 && (own == 0 || further < abs((int)(own >> 24) - BULK_SURFACE)))
        mould->words[voxel] = with_distance(other, steps < 0 ? -further : further);
}

/* There and back along each line of an axis. */
static void spread(const Mould *mould, size_t stride, size_t length)
{
    for (size_t slab = 0; slab < mould->count; slab += stride * length) {
        for (size_t i = slab + stride; i < slab + stride * length; i++)
            if (mould->sums[i].y == 0)
                take_from(mould, i, i - stride);
        for (size_t i = slab + stride * (length - 1); i-- > slab;)
            if (mould->sums[i].y == 0)
                take_from(mould, i, i + stride);
    }
}

static bool is_sheet(const Mould *mould, size_t voxel)
{
    return (int)(mould->words[voxel] >> 24) - BULK_SURFACE <= SHEET;
}

/* Marks the voxels of a line that can be reached from either end, by a weight below zero. */
static void open_line(const Mould *mould, size_t first, size_t stride, size_t length)
{
    for (size_t i = 0; i < length && !is_sheet(mould, first + i * stride); i++)
        mould->sums[first + i * stride].y = -1;
    for (size_t i = length; i-- > 0 && !is_sheet(mould, first + i * stride);)
        mould->sums[first + i * stride].y = -1;
}

/* Scans and meshes have no inside of their own. It is what they shut in along all three axes. */
static void enclose(const Mould *mould)
{
    size_t stride = 1;
    for (size_t axis = 0; axis < COUNT_OF(mould->size); stride *= (size_t)mould->size[axis++])
        for (size_t slab = 0; slab < mould->count; slab += stride * (size_t)mould->size[axis])
            for (size_t first = slab; first < slab + stride; first++)
                open_line(mould, first, stride, (size_t)mould->size[axis]);
    for (size_t i = 0; i < mould->count; i++)
        if (mould->sums[i].y >= 0)
            mould->words[i] =
                with_distance(mould->words[i], BULK_SURFACE - (int)(mould->words[i] >> 24));
}

static void fill(const Mould *mould)
{
    for (size_t i = 0; i < mould->count; i++) {
        const vec2 sum = mould->sums[i];
        if (sum.y > 0)
            mould->words[i] =
                with_distance(mould->words[i], (int)lrintf(BULK_STEPS * sum.x / sum.y));
    }
    size_t stride = 1;
    for (size_t axis = 0; axis < COUNT_OF(mould->size); stride *= (size_t)mould->size[axis++])
        spread(mould, stride, (size_t)mould->size[axis]);
    if (mould->sheets > 0)
        enclose(mould);
}

bool bulk_send(Bulk *bulk, GpuBuffer *buffer, Gpu *gpu, const Model *model, float voxel, Error *err)
{
    Mould mould = {.bulk = bulk};
    const uint32_t level = lay_out(&mould, &model->outline, voxel);
    const size_t bytes = mould.count * sizeof *mould.words;
    Node *nodes = model_nodes(model, err);
    mould.words = memory_zeroed(mould.count, sizeof *mould.words, err);
    mould.sums = memory_zeroed(mould.count, sizeof *mould.sums, err);
    const bool ok = nodes && mould.words && mould.sums
                    && gpu_reserve(buffer, gpu, bytes, GPU_LOCAL, "a crystal's inside", err);
    if (ok) {
        add_level(&mould, model, nodes, level);
        fill(&mould);
        gpu_write(gpu, buffer, 0, mould.words, bytes);
        bulk->words = buffer->address;
    }
    free(nodes);
    free(mould.words);
    free(mould.sums);
    return ok;
}
