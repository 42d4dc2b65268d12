/* What can be decided only once a whole cloud is in: the range of its shades, and its origin. */
#include <float.h>

#include "base/memory.h"
#include "base/quantile.h"
#include "formats/cloud.h"
#include "splat/kdtree.h"

enum { SAMPLES = 1024, RUN = 4096 };

/* Lowers `*first_bad` to `first` if a point of the run is not finite. */
VECTORISED static Box bound_run(size_t *first_bad, const Splat *splats, size_t first, size_t end)
{
    /* The fourth lane, a normal's bits, only makes these whole vectors. */
    float low[4] = {FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX},
          high[4] = {-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX};
    int32_t is_bad[4] = {0};
    for (size_t i = first; i < end; i++) {
        float at[4];
        memcpy(at, &splats[i], sizeof at);
        for (int k = 0; k < 4; k++) {
            low[k] = minf(low[k], at[k]);
            high[k] = maxf(high[k], at[k]);
            is_bad[k] |= !(absf(at[k]) <= FLT_MAX);
        }
    }
    *first_bad = is_bad[0] | is_bad[1] | is_bad[2] ? LESSER(*first_bad, first) : *first_bad;
    return (Box){vec3(low[0], low[1], low[2]), vec3(high[0], high[1], high[2])};
}

/* The box is of use only if all the points are finite. `*sound` of them, from the first, surely
 * are. */
static Box bound(size_t *sound, const Points *points)
{
    Box box = BOX_EMPTY;
    size_t first_bad = points->count;
#pragma omp parallel for reduction(join : box) reduction(min : first_bad)
    for (size_t first = 0; first < points->count; first += RUN)
        box = box_join(
            box, bound_run(&first_bad, points->splats, first, LESSER(first + RUN, points->count)));
    *sound = first_bad;
    /* Which of two zeros wins depends on the order; adding zero leaves only the positive one. */
    return (Box){add3(box.min, vec3(0, 0, 0)), add3(box.max, vec3(0, 0, 0))};
}

static bool is_finite(const Splat *splat)
{
    return isfinite(splat->position.x) & isfinite(splat->position.y) & isfinite(splat->position.z);
}

/* The first `kept` are known to be finite. */
static size_t drop_infinite(Cloud *cloud, size_t kept)
{
    Splat *splats = cloud->points.splats;
    const size_t count = cloud->points.count;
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

/* Where there is no value, the shade stays. */
static void set_shade(Cloud *cloud, Field shade, float white)
{
    const float *values = cloud->pending[shade];
#pragma omp parallel for
    for (size_t i = 0; i < cloud->points.count; i++)
        if (!isnan(values[i]))
            *shade_of(&cloud->points.splats[i], shade) = (uint8_t)quantise(values[i] / white, 255);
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
            set_shade(cloud, field, white);
}

/* Intensity has no unit, and a few returns are far brighter than the rest. So each half of its
 * usual range becomes half of a range of greys that all show shading. */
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
    const float low = quantile(sample, count, 0.02), middle = quantile(sample, count, 0.5),
                high = quantile(sample, count, 0.98);
    const float grey = 0.7f, range = 0.29f;
    const float below = middle > low ? range / (middle - low) : 0;
    const float above = high > middle ? range / (high - middle) : 0;
#pragma omp parallel for
    for (size_t i = 0; i < (low < high ? cloud->points.count : 0); i++) {
        const float past = isnan(values[i]) ? 0 : clampf(values[i], low, high) - middle;
        uint32_t *colour = &cloud->points.splats[i].material.colour;
        *colour = (*colour & 0xff000000)
                  | quantise(grey + past * (past < 0 ? below : above), 255) * 0x010101;
    }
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

static bool check_reach(const StreamHead *head, const Cloud *cloud, Error *err)
{
    const vec3 reach = max3(scale3(head->min, -1), head->max);
    for (int axis = 0; axis < 3; axis++)
        if (coordinate(reach, axis) + fabs(head->origin[axis]) > KD_COORDINATE_LIMIT)
            return fail(
                err,
                "%s: a point's %c passes the limit of %g; check the header's types and byte order",
                cloud->name, "xyz"[axis], KD_COORDINATE_LIMIT);
    return true;
}

void cloud_settle_shades(Cloud *cloud)
{
    scale_shades(cloud, FIELD_RED, FIELD_BLUE);
    for (Field field = FIELD_ALPHA; field <= FIELD_METAL; field++)
        scale_shades(cloud, field, field);
    show_intensity(cloud);
    if (!cloud->storage[FIELD_VOXEL])
        ignore_empty_alpha(cloud);
}

bool cloud_settle(Cloud *cloud, StreamHead *head, size_t *dropped, Error *err)
{
    size_t sound = 0;
    Box box = bound(&sound, &cloud->points);
    *dropped = drop_infinite(cloud, sound);
    if (cloud->points.count == 0)
        return fail(err, "%s: it holds no %spoints; export it again", cloud->name,
                    *dropped ? "finite " : "");

    cloud_settle_shades(cloud);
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
    if (*dropped > 0 || dot(origin, origin) > 0)
        box = bound(&sound, &cloud->points);
    head->min = box.min;
    head->max = box.max;
    return check_reach(head, cloud, err);
}
