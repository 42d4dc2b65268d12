/* A core takes as much of the placement's scale into its own sizes as it can, so that distances
 * stay true. What it cannot take is left in the edit's matrix, where it shortens them. */
#include "sculpt/shape.h"

#include "sculpt/chain.h"
#include "sculpt/core.h"
#include "sculpt/language.h"
#include "sculpt/stretch.h"

#define LARGEST_LENGTH 1e15
#define LEAST_LENGTH 1e-15

/* One edit being fitted. */
typedef struct Fitter {
    PosedEdit *posed;
    Edit *edit;
    Pose *pose;
    double frame, round;
    Affine map;     /* from the line's space to the world; after absorb(), from the core's */
    double stretch; /* as in Fit */
    Error *err;
} Fitter;

static double number(const Fitter *f, const Key *key)
{
    return text_number(f->posed->line, key, f->frame);
}

static Point half_size(const Fitter *f)
{
    return point_scale(text_vector(f->posed->line, &key_size, f->frame), 0.5);
}

static bool are_alike(double a, double b)
{
    return fabs(a - b) <= 1e-9 * a;
}

static Point column_lengths(const Affine *map)
{
    return stretch_split(map).lengths;
}

static Point singular_values(const Affine *map)
{
    const Affine squared = stretch_squared(*map);
    return column_lengths(&squared);
}

/* Takes a scale along each axis out of the map, and returns what the core's lengths must be
 * multiplied by. */
static Point absorb(Fitter *f, Point scale)
{
    const Affine rest = affine_scaled(&f->map, (Point){1 / scale.x, 1 / scale.y, 1 / scale.z});
    const Point singular = singular_values(&rest);
    const double least = point_least(singular);
    f->stretch = point_most(singular) / least;
    f->map = affine_scaled(&rest, (Point){1 / least, 1 / least, 1 / least});

    const Affine inverse = affine_inverse(&f->map);
    f->edit->x = point_narrow((Point){inverse.x.x, inverse.y.x, inverse.z.x});
    f->edit->y = point_narrow((Point){inverse.x.y, inverse.y.y, inverse.z.y});
    f->edit->z = point_narrow((Point){inverse.x.z, inverse.y.z, inverse.z.z});
    return point_scale(scale, least);
}

static Point absorb_all(Fitter *f)
{
    return absorb(f, column_lengths(&f->map));
}

static double absorb_evenly(Fitter *f)
{
    return absorb(f, (Point){1, 1, 1}).x;
}

static void set_core(Fitter *f, uint core, Point size, double round, double thinnest)
{
    f->edit->core = core;
    f->edit->size = point_narrow(size);
    f->edit->round = (float)round;
    f->posed->thinnest = f->stretch < 2 ? (float)thinnest : INFINITY;
}

static void fit_ellipsoid(Fitter *f, Point half)
{
    f->map = stretch_squared(affine_scaled(&f->map, half));
    const Stretch split = stretch_split(&f->map);
    const Point size = split.lengths;
    if (are_alike(size.x, size.y) && are_alike(size.x, size.z)) {
        f->map = split.axes;
        set_core(f, CORE_POINT, (Point){0}, size.x, size.x);
    } else {
        set_core(f, CORE_ELLIPSOID, absorb_all(f), 0, INFINITY);
    }
}

static void fit_box(Fitter *f)
{
    const Point half = point_times(half_size(f), absorb_all(f));
    const double round = fmin(f->round, point_least(half));
    set_core(f, CORE_BOX, point_sub(half, (Point){round, round, round}), round, point_least(half));
}

static void fit_cylinder(Fitter *f)
{
    const double radius = number(f, &key_radius);
    const Point half =
        point_times((Point){radius, number(f, &key_height) / 2, radius}, absorb_all(f));
    const double round = fmin(f->round, point_least(half));
    if (are_alike(half.x, half.z))
        set_core(f, CORE_CYLINDER, (Point){half.x - round, half.y - round, 0}, round,
                 point_least(half));
    else
        set_core(f, CORE_OVAL, (Point){half.x, half.y - round, half.z}, round, INFINITY);
}

static void fit_torus(Fitter *f)
{
    const double scale = absorb_evenly(f), tube = number(f, &key_tube) * scale;
    set_core(f, CORE_RING, (Point){number(f, &key_radius) * scale, 0, 0}, tube, tube);
}

static void fit_superellipsoid(Fitter *f)
{
    const Point half = point_times(half_size(f), absorb_all(f));
    set_core(f, CORE_SUPER, half, 0, INFINITY);
    f->edit->power = (float)number(f, &key_power);
    f->stretch *= sqrt(3) * point_most(half) / point_least(half);
}

/* Moving each face inwards by `round` leaves a ridge where the apex was, unless the base is
 * square. */
static void fit_pyramid(Fitter *f)
{
    const Point half = point_times(half_size(f), absorb_all(f));
    const double narrow = fmin(half.x, half.z), height = 2 * half.y;
    const double largest_ball = narrow * height / (narrow + hypot(narrow, height));
    const double round = fmin(f->round, 0.999 * largest_ball);
    const double x = half.x - round * (half.x + hypot(half.x, height)) / height;
    const double z = half.z - round * (half.z + hypot(half.z, height)) / height;
    const double share = fmin(x / half.x, z / half.z); /* of the height, that the core keeps */
    f->edit->ridge = vec2((float)fmax(x - share * half.x, 0), (float)fmax(z - share * half.z, 0));
    f->map.at = affine_apply(&f->map, (Point){0, round + (share - 1) * half.y, 0});
    set_core(f, CORE_PYRAMID, (Point){x, share * half.y, z}, round, largest_ball);
}

/* Moves the edit's centre to the first knot, so that floats hold the rest well. */
static bool fit_stroke_knots(Fitter *f, Knot *knots, size_t count)
{
    f->map.at = affine_apply(&f->map, knots[0].at);
    const double scale = absorb_evenly(f);
    double widest = 0;
    for (size_t i = count; i-- > 0;) {
        knots[i].at = point_scale(point_sub(knots[i].at, knots[0].at), scale);
        knots[i].radius *= scale;
        widest = GREATER(widest, knots[i].radius);
    }
    if (widest == 0)
        return text_fail(f->posed->line, f->err, "radius is zero all along; give it some width");
    set_core(f, CORE_STROKE, (Point){0}, 0, widest);
    return chain_stroke(f->posed, f->pose, knots, count, f->err);
}

static bool fit_stroke(Fitter *f)
{
    const Statement *line = f->posed->line;
    const size_t count = text_list_size(line, &key_points) / 3;
    const bool varies = text_list_size(line, &key_radii) > 1;
    double *numbers = memory_array(4 * count, sizeof *numbers, f->err);
    Knot *knots = memory_array(count, sizeof *knots, f->err);
    bool ok = numbers && knots;
    if (ok) {
        double *radii = numbers + 3 * count;
        text_list(numbers, line, &key_points, f->frame);
        text_list(radii, line, &key_radii, f->frame);
        for (size_t i = 0; i < count; i++)
            knots[i] = (Knot){{numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]},
                              radii[varies ? i : 0]};
        ok = fit_stroke_knots(f, knots, count);
    }
    free(knots);
    free(numbers);
    return ok;
}

static bool fit_capsule(Fitter *f)
{
    const double radius = number(f, &key_radius);
    Knot ends[2] = {{text_vector(f->posed->line, &key_from, f->frame), radius},
                    {text_vector(f->posed->line, &key_to, f->frame), radius}};
    const Point singular = singular_values(&f->map);
    if (!are_alike(point_most(singular), point_least(singular)))
        return fit_stroke_knots(f, ends, 2);

    const Point axis = affine_turn(&f->map, point_sub(ends[1].at, ends[0].at));
    const double span = point_length(axis), round = radius * singular.x;
    const Point from = affine_apply(&f->map, ends[0].at);
    f->map = AFFINE_IDENTITY;
    f->map.at = from;
    f->edit->x = span > 0 ? point_narrow(point_scale(axis, 1 / span)) : vec3(1, 0, 0);
    set_core(f, CORE_SEGMENT, (Point){span, 0, 0}, round, round);
    return true;
}

static bool fit_cone(Fitter *f)
{
    const Point lengths = column_lengths(&f->map);
    const double across = fmin(lengths.x, lengths.z);
    const Point scale = absorb(f, (Point){across, lengths.y, across});
    const double base = number(f, &key_radius) * scale.x, top = number(f, &key_top) * scale.x;
    const double half = number(f, &key_height) / 2 * scale.y;
    Point corners[] = {{-base, 0, -half}, {base, 0, -half}, {top, 0, half}, {-top, 0, half}};
    Outline outline = {.corners = corners, .count = COUNT_OF(corners), .round = f->round};
    if (!chain_outline(f->posed, f->pose, &outline, f->err))
        return false;
    set_core(f, CORE_LATHE, (Point){0}, outline.round, fmin(half, outline.half_width));
    return true;
}

/* Moves the edit's centre to the first corner, as fit_stroke_knots() does. */
static bool fit_extruded(Fitter *f, Point *corners, size_t count)
{
    f->map.at = affine_apply(&f->map, corners[0]);
    const Point scale = absorb_all(f);
    const double half = number(f, &key_height) / 2 * scale.y;
    for (size_t i = count; i-- > 0;)
        corners[i] = point_times(point_sub(corners[i], corners[0]), scale);
    Outline outline = {.corners = corners, .count = count, .round = fmin(f->round, half)};
    if (!chain_outline(f->posed, f->pose, &outline, f->err))
        return false;
    set_core(f, CORE_EXTRUDE, (Point){0, half - outline.round, 0}, outline.round,
             fmin(half, outline.half_width));
    return true;
}

static bool fit_prism(Fitter *f)
{
    const size_t sides = (size_t)(number(f, &key_sides) + 0.5);
    const double radius = number(f, &key_radius);
    Point *corners = memory_array(sides, sizeof *corners, f->err);
    for (size_t i = 0; corners && i < sides; i++) {
        const double angle = 2 * M_PI * (double)i / (double)sides;
        corners[i] = (Point){radius * cos(angle), 0, radius * sin(angle)};
    }
    const bool ok = corners && fit_extruded(f, corners, sides);
    free(corners);
    return ok;
}

static bool fit_extrude(Fitter *f)
{
    const size_t count = text_list_size(f->posed->line, &key_points) / 2;
    double *numbers = memory_array(2 * count, sizeof *numbers, f->err);
    Point *corners = memory_array(count, sizeof *corners, f->err);
    bool ok = numbers && corners;
    if (ok) {
        text_list(numbers, f->posed->line, &key_points, f->frame);
        for (size_t i = 0; i < count; i++)
            corners[i] = (Point){numbers[2 * i], 0, numbers[2 * i + 1]};
        ok = fit_extruded(f, corners, count);
    }
    free(corners);
    free(numbers);
    return ok;
}

static bool fit_core(Fitter *f)
{
    switch (shape_of(f->posed->line)) {
    case SHAPE_SPHERE:
        fit_ellipsoid(f, point_scale((Point){1, 1, 1}, number(f, &key_radius)));
        return true;
    case SHAPE_ELLIPSOID:
        fit_ellipsoid(f, half_size(f));
        return true;
    case SHAPE_BOX:
        fit_box(f);
        return true;
    case SHAPE_CYLINDER:
        fit_cylinder(f);
        return true;
    case SHAPE_TORUS:
        fit_torus(f);
        return true;
    case SHAPE_PYRAMID:
        fit_pyramid(f);
        return true;
    case SHAPE_SUPERELLIPSOID:
        fit_superellipsoid(f);
        return true;
    case SHAPE_CAPSULE:
        return fit_capsule(f);
    case SHAPE_CONE:
        return fit_cone(f);
    case SHAPE_PRISM:
        return fit_prism(f);
    case SHAPE_EXTRUDE:
        return fit_extrude(f);
    default:
        return fit_stroke(f);
    }
}

bool shape_is_flattened(const Affine *map)
{
    return affine_determinant(map) == 0;
}

bool shape_fit(Fit *fit, PosedEdit *posed, Pose *pose, const Affine *map, double frame, Error *err)
{
    Fitter f = {posed, &posed->edit, pose, frame, .map = *map, .stretch = 1, .err = err};
    f.round = number(&f, &key_round);
    if (!fit_core(&f))
        return false;
    posed->centre = f.map.at;

    const Extent about = core_extent(&posed->edit, pose->pieces, &f.map);
    const double centre[3] = {f.map.at.x, f.map.at.y, f.map.at.z};
    double reach = 0, sum = f.stretch;
    for (int axis = 0; axis < 3; axis++) {
        fit->extent.min[axis] = centre[axis] + about.min[axis];
        fit->extent.max[axis] = centre[axis] + about.max[axis];
        reach = GREATER(reach, GREATER(-about.min[axis], about.max[axis]));
        sum += fabs(fit->extent.min[axis]) + fabs(fit->extent.max[axis]);
    }
    fit->stretch = f.stretch;
    posed->reach = (float)reach;
    return (sum < LARGEST_LENGTH && reach > LEAST_LENGTH)
           || text_fail(posed->line, err,
                        "once scaled, this passes the limits of %g to %g units; change its scale",
                        LEAST_LENGTH, LARGEST_LENGTH);
}
