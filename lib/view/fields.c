#include "view/fields.h"

#include "base/memory.h"
#include "view/box.h"

/* A cube has this many cells along a side, and the longest of models no more than the second. The
 * margin leaves the fog room to blur and to waver. */
enum { CUBE_CELLS = 56, MOST_CELLS = 160, MARGIN = 6 };

/* The fog within, where that at the surface is 1. */
static const float CORE_DENSITY = 0.22f;

static bool volume_about(Volume *volume, const Cover *cover, Error *err)
{
    Box box = BOX_EMPTY;
    for (const Splat *s = cover->splats; s < cover->splats + cover->count; s++)
        box = box_join(
            box, box_grown((Box){s->position, s->position}, shape_radius(s->shape) * cover->voxel));
    const float longest = maxf(box_longest(box), cover->voxel);
    const vec3 shape = scale3(box_size(box), 1 / longest);
    const float cell =
        longest * maxf(cbrtf(shape.x * shape.y * shape.z) / CUBE_CELLS, 1.0f / MOST_CELLS);
    const vec3 cells = scale3(box_size(box), 1 / cell);
    const float more = 2 * MARGIN + 2;
    const vec3 size = {floorf(cells.x) + more, floorf(cells.y) + more, floorf(cells.z) + more};
    return volume_make(volume, box_grown(box, MARGIN * cell).min, cell, size, cover, err);
}

/* By the binomial kernel of five. The ends of each line are in the margin, and stay empty. */
static void blur(float *values, const Volume *volume, int axis)
{
    const size_t stride = volume->strides[axis];
    for (size_t line = 0; line < volume_lines(volume, axis); line++) {
        float *v = values + volume_line_start(volume, axis, line) + 2 * stride, last = 0,
              before = 0;
        for (int i = 2; i + 2 < volume->size[axis]; i++, v += stride) {
            const float own = *v;
            *v = (before + 4 * last + 6 * own + 4 * v[stride] + v[2 * stride]) / 16;
            before = last;
            last = own;
        }
    }
}

/* Over the lines along the axes that meet any fog, each weighted by how surely it does. */
static float mean_chord(const float *densities, const Volume *volume)
{
    double sum = 0, lines = 0;
    for (int axis = 0; axis < 3; axis++)
        for (size_t line = 0; line < volume_lines(volume, axis); line++) {
            const float *first = densities + volume_line_start(volume, axis, line);
            float own = 0;
            for (size_t i = 0; i < (size_t)volume->size[axis]; i++)
                own += first[i * volume->strides[axis]];
            sum += own;
            lines += minf(own / 2, 1);
        }
    return volume->cell * (float)fmax(sum / fmax(lines, 1), 1);
}

/* `values` are from 0 to 1. */
static void pack(uint64_t *cells, const float *values, const Volume *volume)
{
    for (size_t i = 0; i < volume->count; i++)
        cells[i] = quantise(values[i], 255);
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = 0; i + volume->strides[axis] < volume->count; i++)
            cells[i] |= cells[i + volume->strides[axis]] << (8 << axis);
}

static void fill(uint64_t *cells, float *values, Likeness *likeness, const Volume *volume)
{
    for (size_t i = 0; i < volume->count; i++)
        values[i] = (128 + DISTANCE_STEPS * sample_distance(&volume->samples[i])) / 255;
    pack(cells, values, volume);
    for (size_t i = 0; i < volume->count; i++) {
        const float distance = sample_distance(&volume->samples[i]);
        values[i] = maxf(1 - absf(distance) / VOLUME_BAND, distance < 0 ? CORE_DENSITY : 0);
    }
    for (int axis = 0; axis < 3; axis++)
        blur(values, volume, axis);
    pack(cells + volume->count, values, volume);
    likeness->cell = volume->cell;
    likeness->corner = volume->corner;
    likeness->cells = vec3((float)volume->size[0], (float)volume->size[1], (float)volume->size[2]);
    likeness->chord = mean_chord(values, volume);
}

bool fields_make(Fields *fields, Likeness *likeness, const Cover *cover, Error *err)
{
    Volume volume;
    if (!volume_about(&volume, cover, err))
        return false;
    float *values = memory_array(volume.count, sizeof *values, err);
    *fields = (Fields){memory_array(2 * volume.count, sizeof *fields->cells, err), volume.count};
    const bool ok = values && fields->cells;
    if (ok)
        fill(fields->cells, values, likeness, &volume);
    free(volume.samples);
    free(values);
    return ok;
}
