/* What can be decided only once a whole cloud is in: the range of its shades, and its origin. */
#include <float.h>

#include "base/memory.h"
#include "base/quantile.h"
#include "formats/cloud.h"
#include "splat/kdtree.h"

enum { SAMPLES = 1024 };

/* An even spread of rows that does not fall in step with a scanner's pattern. */
static size_t sampled_row(size_t sample, size_t rows)
{
    return (uint32_t)(sample * 0x9e3779b9u) * rows >> 32;
}

static bool is_finite(const Splat *splat)
{
    return isfinite(splat->position.x) & isfinite(splat->position.y) & isfinite(splat->position.z);
}

static size_t drop_infinite(Cloud *cloud)
{
    Splat *splats = cloud->points.splats;
    const size_t count = cloud->points.count;
    size_t kept = count;
#pragma omp parallel for reduction(min : kept)
    for (size_t i = 0; i < count; i++)
        if (!is_finite(&splats[i]))
            kept = LESSER(kept, i);

    for (size_t i = kept; i < count; i++) {
        if (!is_finite(&splats[i]))
            continue;
        for (Field field = FIELD_X; field < FIELD_COUNT; field++)
            if (cloud->pending[field])
                cloud->pending[field][kept] = cloud->pending[field][i];
        splats[kept++] = splats[i];
    }
    cloud->points.count = kept;
    return count - kept;
}

/* Sets a shade so that `low` becomes 0 and `high` 255. Where there is no value, it stays. */
static void stretch(Cloud *cloud, Field shade, const float *values, float low, float high)
{
#pragma omp parallel for
    for (size_t i = 0; i < cloud->points.count; i++)
        if (!isnan(values[i]))
            *shade_of(&cloud->points.splats[i], shade) =
                (uint8_t)quantise((values[i] - low) / (high - low), 255);
}

/* Types say little: bytes are often stored in shorts, ints or floats. So white is the least of the
 * usual values that the largest shade fits under; a fraction may overshoot a little. A table with
 * a voxel is one of ours, whose shades are bytes however dark, and however awk has raised them. */
static void scale_shades(Cloud *cloud, Field first, Field last)
{
    float top = 0;
    for (Field field = first; field <= last; field++) {
        const float *values = cloud->pending[field];
#pragma omp parallel for reduction(max : top) if (values)
        for (size_t i = 0; i < (values ? cloud->points.count : 0); i++)
            top = values[i] <= FLT_MAX ? maxf(values[i], top) : top;
    }
    const float white = cloud->storage[FIELD_VOXEL]                         ? 0xff
                        : top < 2 && cloud->storage[first] >= STORAGE_FLOAT ? 1
                        : top < 0x1p8f                                      ? 0xff
                        : top < 0x1p16f                                     ? 0xffff
                                                                            : 0x1p32f;
    for (Field field = first; field <= last; field++)
        if (cloud->pending[field])
            stretch(cloud, field, cloud->pending[field], 0, white);
}

/* Intensity has no unit, so its usual range becomes a range of greys that all show shading. */
static void show_intensity(Cloud *cloud)
{
    const float *values = cloud->pending[FIELD_INTENSITY];
    float sample[SAMPLES];
    size_t count = 0;
    for (size_t i = 0; values && i < SAMPLES; i++) {
        sample[count] = values[sampled_row(i, cloud->points.count)];
        count += isfinite(sample[count]) != 0;
    }
    if (count == 0)
        return;
    const float dark = 0.25f, light = 0.95f;
    const float low = quantile(sample, count, 0.02), high = quantile(sample, count, 0.98);
    const float span = (high - low) / (light - dark);
    for (Field field = FIELD_RED; span > 0 && field <= FIELD_BLUE; field++)
        stretch(cloud, field, values, low - dark * span, low + (1 - dark) * span);
}

/* Some writers fill alpha with zeros, and mean nothing by it. */
static void ignore_empty_alpha(Cloud *cloud)
{
    Splat *splats = cloud->points.splats;
    for (size_t i = 0; i < cloud->points.count; i++)
        if (*shade_of(&splats[i], FIELD_ALPHA))
            return;
    for (size_t i = 0; i < cloud->points.count; i++)
        *shade_of(&splats[i], FIELD_ALPHA) = 0xff;
}

static void sample_axis(float sample[SAMPLES], const Points *points, int axis)
{
    for (size_t i = 0; i < SAMPLES; i++)
        sample[i] = coordinate(points->splats[sampled_row(i, points->count)].position, axis);
}

/* Zero, unless the bulk of the cloud is much further from there than it is wide. */
static vec3 choose_origin(const Points *points)
{
    float middle[3], spread = 0, distance = 0;
    for (int axis = 0; axis < 3; axis++) {
        float sample[SAMPLES];
        sample_axis(sample, points, axis);
        middle[axis] = quantile(sample, SAMPLES, 0.5);
        distance = maxf(distance, absf(middle[axis]));
        for (size_t i = 0; i < SAMPLES; i++)
            sample[i] = absf(sample[i] - middle[axis]);
        spread = maxf(spread, quantile(sample, SAMPLES, 0.6));
    }
    return distance > 8 * spread ? vec3(middle[0], middle[1], middle[2]) : vec3(0, 0, 0);
}

static float about(float origin, float x, const float *remainders, size_t i)
{
    return (float)((double)x - origin + (remainders ? remainders[i] : 0));
}

static void move_to_origin(Cloud *cloud, vec3 origin)
{
    float *const *remainders = cloud->pending;
#pragma omp parallel for
    for (size_t i = 0; i < cloud->points.count; i++) {
        vec3 *p = &cloud->points.splats[i].position;
        *p = vec3(about(origin.x, p->x, remainders[FIELD_X], i),
                  about(origin.y, p->y, remainders[FIELD_Y], i),
                  about(origin.z, p->z, remainders[FIELD_Z], i));
    }
}

/* Beyond this box lie only strays: points further from the bulk of the cloud than that is long. */
static Box fence_of(const Points *points)
{
    float low[3], high[3], size = 0;
    for (int axis = 0; axis < 3; axis++) {
        float sample[SAMPLES];
        sample_axis(sample, points, axis);
        low[axis] = quantile(sample, SAMPLES, 0.01);
        high[axis] = quantile(sample, SAMPLES, 0.99);
        size = maxf(size, high[axis] - low[axis]);
    }
    size = size > 0 ? size : FLT_MAX;
    return (Box){vec3(low[0] - size, low[1] - size, low[2] - size),
                 vec3(high[0] + size, high[1] + size, high[2] + size)};
}

/* The head's box is round the surface, so strays are left out of it. */
static bool find_bounds(StreamHead *head, const Cloud *cloud, Error *err)
{
    const Box fence = fence_of(&cloud->points);
    Box surface = BOX_EMPTY, strays = BOX_EMPTY;
#pragma omp parallel for reduction(join : surface, strays)
    for (size_t i = 0; i < cloud->points.count; i++) {
        const vec3 p = cloud->points.splats[i].position;
        const vec3 past = max3(sub3(fence.min, p), sub3(p, fence.max));
        if (maxf(past.x, maxf(past.y, past.z)) > 0)
            strays = box_with(strays, p);
        else
            surface = box_with(surface, p);
    }
    head->min = surface.min;
    head->max = surface.max;
    const Box all = box_join(surface, strays);
    const vec3 reach = max3(scale3(all.min, -1), all.max);
    for (int axis = 0; axis < 3; axis++)
        if (coordinate(reach, axis) + fabs(head->origin[axis]) > KD_COORDINATE_LIMIT)
            return fail(
                err,
                "%s: a point's %c passes the limit of %g; check the header's types and byte order",
                cloud->name, "xyz"[axis], KD_COORDINATE_LIMIT);
    return true;
}

bool cloud_settle(Cloud *cloud, StreamHead *head, size_t *dropped, Error *err)
{
    *dropped = drop_infinite(cloud);
    if (cloud->points.count == 0)
        return fail(err, "%s: it holds no %spoints; export it again", cloud->name,
                    *dropped ? "finite " : "");

    scale_shades(cloud, FIELD_RED, FIELD_BLUE);
    for (Field field = FIELD_ALPHA; field <= FIELD_METAL; field++)
        scale_shades(cloud, field, field);
    show_intensity(cloud);
    if (!cloud->storage[FIELD_VOXEL])
        ignore_empty_alpha(cloud);

    head->voxel = cloud->voxel;
    const vec3 origin = choose_origin(&cloud->points);
    if (dot(origin, origin) > 0)
        move_to_origin(cloud, origin);
    for (int axis = 0; axis < 3; axis++)
        head->origin[axis] = coordinate(origin, axis);
    for (Field field = FIELD_X; field < FIELD_COUNT; field++) {
        free(cloud->pending[field]);
        cloud->pending[field] = NULL;
    }
    return find_bounds(head, cloud, err);
}
