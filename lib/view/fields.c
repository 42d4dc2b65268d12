#include "view/fields.h"

#include "base/memory.h"
#include "view/box.h"

/* A cube has this many cells along a side, and the longest of models no more than the second. The
 * margin leaves the fog room to blur and to waver. */
enum { CUBE_CELLS = 56, MOST_CELLS = 160, MARGIN = 6 };

/* In cells: the distances that are found, to each side of the surface. */
static const float BAND = 1.5f;
/* The share of a splat's radius that is surely on the surface. */
static const float SURE_RADIUS = 0.65f;
/* A point is within the solid if it sees the backs of splats along five of the six ways. Two-sided
 * ones have no back, and must close all but the way down, where a scan is often open. */
enum { WAYS = 6, ENCLOSING_WAYS = 5 };
/* The fog within, where that at the surface is 1. */
static const float CORE_DENSITY = 0.22f;

typedef struct Sample {
    float distance; /* in cells, without sign; BAND if it is far from the surface */
    float side;     /* below zero behind the surface */
    float sheet;    /* above zero if that is mostly two-sided */
    uint8_t backs;  /* the ways along which it sees the back of the surface */
    uint8_t closed; /* and that, or a two-sided one */
    bool within;
} Sample;

typedef struct Lattice {
    vec3 corner;
    float cell;
    int size[3];
    size_t strides[3], count;
    Sample *samples;
} Lattice;

static Lattice lattice_about(const Splat *splats, size_t count, float voxel)
{
    Box box = BOX_EMPTY;
    for (const Splat *s = splats; s < splats + count; s++)
        box = box_join(box,
                       box_grown((Box){s->position, s->position}, shape_radius(s->shape) * voxel));
    const float longest = box_longest(box);
    const vec3 shape = scale3(box_size(box), 1 / longest);
    const float cell =
        longest * maxf(cbrtf(shape.x * shape.y * shape.z) / CUBE_CELLS, 1.0f / MOST_CELLS);
    const vec3 cells = scale3(box_size(box), 1 / cell);
    Lattice l = {box_grown(box, MARGIN * cell).min,
                 cell,
                 {(int)cells.x + 2 * MARGIN + 2, (int)cells.y + 2 * MARGIN + 2,
                  (int)cells.z + 2 * MARGIN + 2},
                 .count = 1};
    for (int axis = 0; axis < 3; axis++) {
        l.strides[axis] = l.count;
        l.count *= (size_t)l.size[axis];
    }
    return l;
}

static void stamp(const Lattice *l, const Splat *splat, float voxel)
{
    const vec3 at = scale3(sub3(splat->position, l->corner), 1 / l->cell);
    const vec3 normal = normal_unpack(splat->normal);
    const float radius = SURE_RADIUS * shape_radius(splat->shape) * voxel / l->cell;
    const float reach = radius + BAND, sheet = splat->shape & SPLAT_TWO_SIDED ? 1 : -1;
    for (int z = (int)ceilf(at.z - reach); (float)z <= at.z + reach; z++)
        for (int y = (int)ceilf(at.y - reach); (float)y <= at.y + reach; y++)
            for (int x = (int)ceilf(at.x - reach); (float)x <= at.x + reach; x++) {
                const vec3 off = sub3(vec3((float)x, (float)y, (float)z), at);
                const float height = dot(off, normal), square = dot(off, off);
                const float aside = maxf(sqrtf(maxf(square - height * height, 0)) - radius, 0);
                const float weight = 1 / (square * square * square + 1e-6f);
                Sample *s = l->samples + x + (size_t)y * l->strides[1] + (size_t)z * l->strides[2];
                s->distance = minf(s->distance, sqrtf(height * height + aside * aside));
                s->side += weight * height;
                s->sheet += weight * sheet;
            }
}

static bool is_far(const Sample *s)
{
    return s->distance >= BAND;
}

/* Where a line along an axis starts. There are count / size[axis] of them. */
static size_t line_start(const Lattice *l, int axis, size_t line)
{
    const size_t stride = l->strides[axis];
    return line % stride + line / stride * stride * (size_t)l->size[axis];
}

/* Along one line. `rising` is whether that runs upwards. */
typedef void Sweep(Sample *first, ptrdiff_t stride, int count, bool rising);

static void count_ways(Sample *first, ptrdiff_t stride, int count, bool rising)
{
    bool behind = false, sheet = false;
    for (int i = 0; i < count; i++) {
        Sample *s = first + i * stride;
        sheet = is_far(s) ? sheet : s->sheet > 0;
        behind = is_far(s) ? behind : !sheet && s->side < 0;
        const bool closed = behind || sheet || rising;
        s->backs += behind;
        s->closed += closed;
        s->within = is_far(s) ? s->backs >= ENCLOSING_WAYS || s->closed == WAYS : behind;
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

static void sweep_six_ways(const Lattice *l, Sweep *sweep)
{
    for (int axis = 0; axis < 3; axis++) {
        const int size = l->size[axis];
        const ptrdiff_t stride = (ptrdiff_t)l->strides[axis];
        for (size_t line = 0; line < l->count / (size_t)size; line++) {
            Sample *first = l->samples + line_start(l, axis, line);
            sweep(first, stride, size, axis == 1);
            sweep(first + (size - 1) * stride, -stride, size, false);
        }
    }
}

static float signed_distance(const Sample *s)
{
    return s->within ? -s->distance : s->distance;
}

/* By the binomial kernel of five. The ends of each line are in the margin, and stay empty. */
static void blur(float *values, const Lattice *l, int axis)
{
    const size_t stride = l->strides[axis];
    for (size_t line = 0; line < l->count / (size_t)l->size[axis]; line++) {
        float *v = values + line_start(l, axis, line) + 2 * stride, last = 0, before = 0;
        for (int i = 2; i + 2 < l->size[axis]; i++, v += stride) {
            const float own = *v;
            *v = (before + 4 * last + 6 * own + 4 * v[stride] + v[2 * stride]) / 16;
            before = last;
            last = own;
        }
    }
}

/* Over the lines along the axes that meet any fog, each weighted by how surely it does. */
static float mean_chord(const float *densities, const Lattice *l)
{
    double sum = 0, lines = 0;
    for (int axis = 0; axis < 3; axis++)
        for (size_t line = 0; line < l->count / (size_t)l->size[axis]; line++) {
            const float *first = densities + line_start(l, axis, line);
            float own = 0;
            for (size_t i = 0; i < (size_t)l->size[axis]; i++)
                own += first[i * l->strides[axis]];
            sum += own;
            lines += minf(own / 2, 1);
        }
    return l->cell * (float)fmax(sum / fmax(lines, 1), 1);
}

/* `values` are from 0 to 1. */
static void pack(uint64_t *cells, const float *values, const Lattice *l)
{
    for (size_t i = 0; i < l->count; i++)
        cells[i] = quantise(values[i], 255);
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = 0; i + l->strides[axis] < l->count; i++)
            cells[i] |= cells[i + l->strides[axis]] << (8 << axis);
}

static void fill(uint64_t *cells, float *values, Likeness *likeness, const Lattice *l)
{
    for (size_t i = 0; i < l->count; i++)
        values[i] = (128 + DISTANCE_STEPS * signed_distance(&l->samples[i])) / 255;
    pack(cells, values, l);
    for (size_t i = 0; i < l->count; i++) {
        const float distance = signed_distance(&l->samples[i]);
        values[i] = maxf(1 - absf(distance) / BAND, distance < 0 ? CORE_DENSITY : 0);
    }
    for (int axis = 0; axis < 3; axis++)
        blur(values, l, axis);
    pack(cells + l->count, values, l);
    likeness->cell = l->cell;
    likeness->corner = l->corner;
    likeness->cells = vec3((float)l->size[0], (float)l->size[1], (float)l->size[2]);
    likeness->chord = mean_chord(values, l);
}

bool fields_make(Fields *fields, Likeness *likeness, const Splat *splats, size_t count, float voxel,
                 Error *err)
{
    Lattice l = lattice_about(splats, count, voxel);
    l.samples = memory_array(l.count, sizeof *l.samples, err);
    float *values = memory_array(l.count, sizeof *values, err);
    *fields = (Fields){memory_array(2 * l.count, sizeof *fields->cells, err), l.count};
    if (!err->failed) {
        for (size_t i = 0; i < l.count; i++)
            l.samples[i] = (Sample){.distance = BAND};
        for (size_t i = 0; i < count; i++)
            stamp(&l, &splats[i], voxel);
        sweep_six_ways(&l, count_ways);
        sweep_six_ways(&l, reach_sheets);
        fill(fields->cells, values, likeness, &l);
    }
    free(l.samples);
    free(values);
    return !err->failed;
}
