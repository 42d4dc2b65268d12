#include "view/volume.h"

#include "base/memory.h"
#include "view/box.h"

/* The share of a splat's radius that is surely on the surface. */
static const float SURE_RADIUS = 0.65f;
/* A point is within the solid if it sees the backs of splats along five of the six ways. Two-sided
 * ones have no back, and must close all but the way down, where a scan is often open. */
enum { WAYS = 6, ENCLOSING_WAYS = 5 };

/* Of those under one cluster. They are written to `out`, unless that is NULL. */
static size_t gather(Splat *out, const Model *model, uint32_t index, uint32_t level)
{
    const Cluster cluster = model->clusters[index];
    if (cluster_level(cluster) <= level) {
        if (out)
            model_decode(out, model, index);
        return cluster_splat_count(cluster);
    }
    size_t count = 0;
    for (uint32_t i = 0; i < cluster_child_count(cluster); i++)
        count += gather(out ? out + count : NULL, model, cluster.first_child + i, level);
    return count;
}

size_t cover_count(const Model *model, uint32_t level)
{
    return gather(NULL, model, 0, level);
}

bool cover_make(Cover *cover, const Model *model, uint32_t level, float voxel, Error *err)
{
    *cover = (Cover){.count = cover_count(model, level), .voxel = voxel};
    cover->splats = memory_array(cover->count, sizeof *cover->splats, err);
    if (cover->splats)
        gather(cover->splats, model, 0, level);
    return cover->splats;
}

/* `within` holds the places of all the samples. */
static void stamp(const Volume *v, Box within, const Splat *splat, float voxel)
{
    const vec3 at = scale3(sub3(splat->position, v->corner), 1 / v->cell);
    const vec3 normal = normal_unpack(splat->normal);
    const float radius = SURE_RADIUS * shape_radius(splat->shape) * voxel / v->cell;
    const float sheet = splat->shape & SPLAT_TWO_SIDED ? 1 : -1;
    const Box near = box_overlap(box_grown((Box){at, at}, radius + VOLUME_BAND), within);
    if (box_is_empty(near))
        return;
    for (int z = (int)ceilf(near.min.z); (float)z <= near.max.z; z++)
        for (int y = (int)ceilf(near.min.y); (float)y <= near.max.y; y++)
            for (int x = (int)ceilf(near.min.x); (float)x <= near.max.x; x++) {
                const vec3 off = sub3(vec3((float)x, (float)y, (float)z), at);
                const float height = dot(off, normal), square = dot(off, off);
                const float aside = maxf(sqrtf(maxf(square - height * height, 0)) - radius, 0);
                const float distance = sqrtf(height * height + aside * aside);
                const float weight = 1 / (square * square * square + 1e-6f);
                Sample *s = v->samples + x + (size_t)y * v->strides[1] + (size_t)z * v->strides[2];
                s->colour = distance < s->distance ? splat->material.colour : s->colour;
                s->distance = minf(s->distance, distance);
                s->side += weight * height;
                s->sheet += weight * sheet;
            }
}

/* Along one line. `rising` is whether that runs upwards. */
typedef void Sweep(Sample *first, ptrdiff_t stride, int count, bool rising);

static void count_ways(Sample *first, ptrdiff_t stride, int count, bool rising)
{
    bool behind = false, sheet = false;
    for (int i = 0; i < count; i++) {
        Sample *s = first + i * stride;
        sheet = sample_is_far(s) ? sheet : s->sheet > 0;
        behind = sample_is_far(s) ? behind : !sheet && s->side < 0;
        const bool closed = behind || sheet || rising;
        s->backs += behind;
        s->closed += closed;
        s->within = sample_is_far(s) ? s->backs >= ENCLOSING_WAYS || s->closed == WAYS : behind;
    }
}

/* Carries the inside on to a two-sided surface. That cannot lie between two neighbours whose
 * distances add up to more than a cell. */
static void reach_sheets(Sample *first, ptrdiff_t stride, int count, bool rising)
{
    (void)rising;
    for (int i = 1; i < count; i++) {
        Sample *s = first + i * stride;
        const Sample *last = s - stride;
        s->within |= s->sheet > 0 && last->within && s->distance < last->distance
                     && s->distance + last->distance > 1;
    }
}

static void sweep_six_ways(const Volume *v, Sweep *sweep)
{
    for (int axis = 0; axis < 3; axis++) {
        const int size = v->size[axis];
        const ptrdiff_t stride = (ptrdiff_t)v->strides[axis];
        for (size_t line = 0; line < volume_lines(v, axis); line++) {
            Sample *first = v->samples + volume_line_start(v, axis, line);
            sweep(first, stride, size, axis == 1);
            sweep(first + (size - 1) * stride, -stride, size, false);
        }
    }
}

bool volume_make(Volume *v, vec3 corner, float cell, vec3 size, const Cover *cover, Error *err)
{
    *v = (Volume){.corner = corner,
                  .cell = cell,
                  .size = {(int)size.x, (int)size.y, (int)size.z},
                  .count = 1};
    for (int axis = 0; axis < 3; axis++) {
        v->strides[axis] = v->count;
        v->count *= (size_t)v->size[axis];
    }
    v->samples = memory_array(v->count, sizeof *v->samples, err);
    if (!v->samples)
        return false;
    for (size_t i = 0; i < v->count; i++)
        v->samples[i] = (Sample){.distance = VOLUME_BAND};
    const Box within = {{0, 0, 0}, sub3(size, vec3(1, 1, 1))};
    uint32_t shapes = 0;
    for (const Splat *splat = cover->splats; splat < cover->splats + cover->count; splat++) {
        stamp(v, within, splat, cover->voxel);
        shapes |= splat->shape;
    }
    sweep_six_ways(v, count_ways);
    if (shapes & SPLAT_TWO_SIDED)
        sweep_six_ways(v, reach_sheets);
    return true;
}
